import type { UnknownField } from "../../resources/conform.ts";
import type { Draft, KubeObject } from "../../resources/meta.ts";
import { isDryRun } from "../../rpc/api-conventions.ts";
import { isRecord } from "../../support/json.ts";
import type { Given, WriteOptions } from "../store/gate.ts";
import type { LocalStore } from "../store/local-store.ts";
import { badRequest } from "../../resources/refusals.ts";
import type { Exchange } from "./exchange.ts";
import { patcherFor } from "./patch.ts";
import type { Target } from "./target.ts";
import { type View, viewOf } from "./view.ts";

export async function create(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const given = placed(await exchange.body(), target, viewOf(target)) as Draft<KubeObject>;
  const created = await store.create(target.kind, given, writeOptions(exchange, target));
  exchange.send(201, created, store.jsonOf(created));
}

export async function update(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const view = viewOf(target);
  const given = placed(await exchange.body(), target, view);
  const options = writeOptions(exchange, target);
  // A Scale may leave out the version, to be written whatever it is.
  const updated = await (target.subresource === "scale"
    ? store.modify(target.kind, target, (old) => view.written(given, old), options)
    : store.replace(target.kind, given as KubeObject, options));
  answer(store, exchange, view.show(updated));
}

export async function patch(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const view = viewOf(target);
  const apply = patcherFor(exchange.contentType, target.kind);
  const body = await exchange.body();
  const change = (old: KubeObject) => view.written(placed(apply(view.show(old), body), target, view), old);
  const patched = await store.modify(target.kind, target, change, writeOptions(exchange, target));
  answer(store, exchange, view.show(patched));
}

function answer(store: LocalStore, exchange: Exchange, object: KubeObject): void {
  exchange.send(200, object, store.jsonOf(object));
}

/** The body with the path's name and namespace. It may leave them out, and must not contradict them. */
function placed(body: unknown, target: Target, { type }: View): Given {
  if (!isRecord(body)) throw badRequest("the body must be an object");
  const metadata = body.metadata ?? {};
  if (!isRecord(metadata)) throw badRequest("metadata must be an object");
  const agreed = (field: string, given: unknown, expected: string | undefined) => {
    if (!given || !expected || given === expected) return expected || given;
    throw badRequest(`the body's ${field} must be "${expected}", as in the path`);
  };
  agreed("apiVersion", body.apiVersion, type.apiVersion);
  agreed("kind", body.kind, type.kind);
  const name = agreed("name", metadata.name, target.name);
  const namespace = agreed("namespace", metadata.namespace, target.namespace);
  return { ...body, metadata: { ...metadata, name, namespace } } as Given;
}

function writeOptions(exchange: Exchange, { subresource }: Target): WriteOptions {
  const validation = exchange.choice("fieldValidation", ["Ignore", "Warn", "Strict"]) ?? "Warn";
  const onUnknownFields = (fields: UnknownField[]) => {
    const complaints = fields.map(({ field, hint }) => `unknown field "${field}"${hint}`);
    if (validation === "Strict") throw badRequest(`strict decoding error: ${complaints.join(", ")}`);
    if (validation === "Warn") exchange.warn(complaints);
  };
  return {
    subresource: subresource === "status" ? subresource : undefined,
    dryRun: isDryRun(exchange.query),
    onUnknownFields,
  };
}
