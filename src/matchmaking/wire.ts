// Between the client's types and the allocator's JSON.
import { Label } from "../resources/names.ts";
import { int64 } from "../support/int64.ts";
import { mapValues } from "../support/json.ts";
import type { Allocated, AllocationRequest, Selector } from "./types.ts";

/** An int64 is a decimal string. */
export interface Reply extends Omit<Allocated, "state" | "labels" | "annotations" | "counters" | "lists"> {
  metadata?: Pick<Allocated, "labels" | "annotations">;
  counters: Record<string, { count: string | null; capacity: string | null }>;
  lists: Record<string, { values: string[]; capacity: string | null }>;
}

export function toWire(request: AllocationRequest & { namespace: string; idempotencyKey: string }): object {
  const { selectors, idempotencyKey, waitMs, labels, annotations, ...same } = request;
  const options = {
    "regatta/idempotency-key": idempotencyKey,
    "regatta/wait": waitMs ? `${waitMs}ms` : undefined,
  };
  return {
    ...same,
    gameServerSelectors: selectors.map(selectorToWire),
    metadata: { labels, annotations: { ...options, ...annotations } },
  };
}

function selectorToWire({ fleet, matchLabels, gameServerState, ...same }: Selector): object {
  return {
    ...same,
    matchLabels: { ...matchLabels, ...(fleet !== undefined && { [Label.fleet]: fleet }) },
    gameServerState: gameServerState?.toUpperCase(),
  };
}

const numberFrom = (text: string | null) => int64(BigInt(text ?? 0));

export function fromWire({ metadata, counters, lists, ...same }: Reply): Allocated {
  return {
    state: "Allocated",
    ...same,
    labels: metadata?.labels ?? {},
    annotations: metadata?.annotations ?? {},
    counters: mapValues(counters, ({ count, capacity }) => ({
      count: numberFrom(count),
      capacity: numberFrom(capacity),
    })),
    lists: mapValues(lists, ({ values, capacity }) => ({ values, capacity: numberFrom(capacity) })),
  };
}
