// What is stored for an idempotency key: a Lease in the request's namespace, whose name comes from the key.
import { createHash } from "node:crypto";
import type { Context } from "../../control/context.ts";
import type { GameServerAllocation } from "../../resources/allocation.ts";
import { ignoreNotFound, isAlreadyExists, isConflict, isNotFound } from "../../resources/api-error.ts";
import type { Lease } from "../../resources/core.ts";
import { Leases, typeOf } from "../../resources/kinds.ts";
import { REQUEST_OPTIONS } from "../../resources/known-options.ts";
import { type Ref, withMetadata } from "../../resources/meta.ts";
import { optionOf } from "../../resources/options.ts";
import { Code, RpcError } from "../../rpc/status.ts";
import { microTime } from "../../support/clock.ts";
import { isRecord, parseJson, stringifyJson } from "../../support/json.ts";
import { messageOf } from "../../support/log.ts";

export const KEY_LABEL = "regatta/idempotency";
const FINGERPRINT = "status.regatta/request";
const CONTENT = "status.regatta/record";

/** Another process has written the record since it was read. */
export class KeyTaken extends Error {}

export function idempotencyKeyOf({ spec }: GameServerAllocation): string | undefined {
  return optionOf(REQUEST_OPTIONS, "regatta/idempotency-key", spec.metadata?.annotations);
}

const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 40);

/** In a selector these mean the same as nothing, and gRPC cannot tell the two apart. */
const UNSET_WHEN_ZERO = new Set(["minCount", "maxCount", "minAvailable", "maxAvailable", "containsValue"]);

/** Without empty members and in one order of keys, so that it is the same through every front. */
function canonical(value: unknown, key = ""): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => canonical(item)) : undefined;
  if (!isRecord(value)) return !value && UNSET_WHEN_ZERO.has(key) ? undefined : value;
  const members = Object.keys(value)
    .sort()
    .map((name) => [name, canonical(value[name], name)]);
  const kept = members.filter(([, member]) => member !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** How long a repeat is willing to wait is no part of what it asks for. */
function fingerprintOf({ spec }: GameServerAllocation): string {
  const { selectors, scheduling, priorities, metadata, counters, lists } = spec;
  const annotations = { ...metadata?.annotations, "regatta/wait": undefined };
  const asked = { selectors, scheduling, priorities, labels: metadata?.labels, annotations, counters, lists };
  return digest(stringifyJson(canonical(asked)));
}

/** One request's access to its key's record. Each write is guarded by what was last read or written. */
export class KeyRecord<T> {
  readonly ref: Ref;
  readonly fingerprint: string;
  #lease: Lease | undefined;

  constructor(
    private readonly context: Context,
    request: GameServerAllocation,
    purpose: "key" | "route",
  ) {
    const name = `regatta-${purpose}-${digest(idempotencyKeyOf(request) ?? "")}`;
    this.ref = { namespace: request.metadata.namespace, name };
    this.fingerprint = fingerprintOf(request);
  }

  async read(): Promise<T | undefined> {
    this.#lease = await this.context.store.get(Leases, this.ref).catch(ignoreNotFound).catch(unavailable);
    const annotations = this.#lease?.metadata.annotations;
    if (!annotations) return undefined;
    if (annotations[FINGERPRINT] !== this.fingerprint) throw keyReused();
    return parseJson(annotations[CONTENT] ?? "{}") as T;
  }

  /** Rejects with `KeyTaken` if the record has changed. */
  async write(content: T): Promise<void> {
    const { store, clock } = this.context;
    const annotations = { [FINGERPRINT]: this.fingerprint, [CONTENT]: stringifyJson(content) };
    const spec = { renewTime: microTime(clock.now()) };
    const fresh = {
      ...typeOf(Leases),
      metadata: { ...this.ref, labels: { [KEY_LABEL]: "true" }, annotations },
      spec,
    };
    const known = this.#lease;
    this.#lease = await (
      known
        ? store.update(Leases, withMetadata({ ...known, spec }, { annotations }))
        : store.create(Leases, fresh)
    ).catch((error) => {
      if (isAlreadyExists(error) || isConflict(error) || (known && isNotFound(error))) throw new KeyTaken();
      return unavailable(error);
    });
  }
}

export function keyReused(): RpcError {
  return new RpcError(
    Code.FailedPrecondition,
    "this idempotency key was already used for a different request",
    422,
  );
}

function unavailable(error: unknown): never {
  throw new RpcError(
    Code.Unavailable,
    `the idempotency key could not be stored or read: ${messageOf(error)}`,
  );
}
