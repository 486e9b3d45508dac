import type { DeleteOptions } from "../../control/store.ts";
import { ApiError, ignoreNotFound } from "../../resources/api-error.ts";
import { conform } from "../../resources/conform.ts";
import { GameServers, groupOf, Namespaces, Pods } from "../../resources/kinds.ts";
import { controllerOf } from "../../resources/meta.ts";
import { array, boolean, int64, object, oneOf, optional, string } from "../../resources/schema.ts";
import { isInUse } from "../../resources/states.ts";
import { isDryRun } from "../../rpc/api-conventions.ts";
import { isRecord } from "../../support/json.ts";
import { checkPreconditions } from "../store/deletion.ts";
import type { LocalStore } from "../store/local-store.ts";
import { badRequest } from "../../resources/refusals.ts";
import type { Exchange } from "./exchange.ts";
import { scopeOf } from "./reads.ts";
import type { Target } from "./target.ts";

const POLICIES = ["Background", "Foreground", "Orphan"] as const;
const OPTIONS_SCHEMA = object({
  gracePeriodSeconds: optional(int64({ minimum: -(2 ** 31), maximum: 2 ** 31 })),
  preconditions: optional(object({ uid: optional(string()), resourceVersion: optional(string()) })),
  propagationPolicy: optional(oneOf(POLICIES)),
  orphanDependents: optional(boolean()),
  dryRun: optional(array(oneOf(["All"]))),
});
const SUCCESS = { kind: "Status", apiVersion: "v1", metadata: {}, status: "Success" };

/** Each option may come in the body or in the query. */
function deleteOptions(exchange: Exchange, body: unknown) {
  const { value, causes } = conform(OPTIONS_SCHEMA, body ?? {}, "DeleteOptions");
  if (causes.length > 0)
    throw badRequest(causes.map(({ field, message }) => `${field}: ${message}`).join(", "));
  const given = value as DeleteOptions & { orphanDependents?: boolean; dryRun?: string[] };
  const orphans = given.orphanDependents ?? exchange.flag("orphanDependents");
  return {
    preconditions: given.preconditions,
    gracePeriodSeconds: given.gracePeriodSeconds ?? exchange.count("gracePeriodSeconds"),
    propagationPolicy:
      given.propagationPolicy ??
      exchange.choice("propagationPolicy", POLICIES) ??
      (orphans ? "Orphan" : undefined),
    dryRun: Boolean(given.dryRun?.length) || isDryRun(exchange.query),
  };
}

export async function remove(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const { kind, name } = target;
  const { object: last, isGone } = await store.remove(
    kind,
    target,
    deleteOptions(exchange, await exchange.body()),
  );
  const details = { name, group: groupOf(kind), kind: kind.plural, uid: last.metadata.uid };
  exchange.send(200, isGone && kind !== Pods ? { ...SUCCESS, details } : last);
}

export async function removeAll(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const { kind } = target;
  if (kind === Namespaces) throw new ApiError(405, "MethodNotAllowed", "delete namespaces one at a time");
  const options = deleteOptions(exchange, await exchange.body());
  const { items } = await store.list(kind, scopeOf(exchange, target));
  // An object that has changed since the listing may no longer match, as when a Ready server has been allocated.
  const matches = store.matcher(kind, scopeOf(exchange, target));
  const removals = items.map(({ metadata }) => store.remove(kind, metadata, { ...options, onlyIf: matches }));
  await Promise.all(removals.map((removal) => removal.catch(ignoreNotFound)));
  exchange.send(200, SUCCESS);
}

/** What `kubectl drain` asks. Without it, it would delete Pods, and end their matches. */
export async function evict(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const body = await exchange.body();
  const options = deleteOptions(exchange, isRecord(body) ? body.deleteOptions : undefined);
  const pod = await store.get(Pods, target);
  checkPreconditions(Pods, pod, options.preconditions);
  const owner = controllerOf(pod);
  const server =
    owner?.kind === GameServers.kind &&
    (await store.get(GameServers, { ...target, name: owner.name }).catch(ignoreNotFound));
  if (!server) await store.remove(Pods, target, options);
  else {
    // The server is deleted and not its Pod, so that this loses a race with an allocation.
    const onlyIf = (latest: typeof server) => !isInUse(latest);
    const { object: last } = await store.remove(GameServers, server.metadata, {
      dryRun: options.dryRun,
      onlyIf,
    });
    if (isInUse(last)) {
      const why = `Cannot evict pod as its game server is ${last.status.state}; it goes when its match ends`;
      throw new ApiError(429, "TooManyRequests", why);
    }
  }
  exchange.send(201, { ...SUCCESS, code: 201 });
}
