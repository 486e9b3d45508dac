// What one allocation does to its server, and what its caller is told.
import type { Allocated, AllocationSpec, CounterAction } from "../resources/allocation.ts";
import type { Counter, GameServer } from "../resources/gameserver.ts";
import type { StringMap } from "../resources/meta.ts";
import { Annotation } from "../resources/names.ts";
import { OPTION_PREFIX } from "../resources/options.ts";
import { formatTerms } from "../resources/terms.ts";
import { add, clamp } from "../support/int64.ts";
import { mapValues, own } from "../support/json.ts";
import { withReceipt } from "./keys/receipts.ts";
import { changedList } from "./selection/match.ts";

export interface Marks {
  stamp: string;
  /** For a request with an idempotency key. */
  receipt?: string;
}

export function allocated(server: GameServer, spec: AllocationSpec, marks: Marks): GameServer {
  const { metadata, status } = server;
  const labels = spec.metadata?.labels ? { ...metadata.labels, ...spec.metadata.labels } : metadata.labels;
  return {
    ...server,
    metadata: { ...metadata, labels, annotations: annotationsFor(server, spec, marks) },
    status: {
      ...status,
      state: "Allocated",
      counters: changed(status.counters, spec.counters, changedCounter),
      lists: changed(status.lists, spec.lists, changedList),
    },
  };
}

function annotationsFor(server: GameServer, spec: AllocationSpec, { stamp, receipt }: Marks): StringMap {
  const requested = spec.metadata?.annotations;
  const annotations = { ...server.metadata.annotations };
  if (server.status.state === "Ready") {
    // These belong to an earlier match.
    for (const key of [Annotation.claimed, Annotation.keyReceipts])
      if (key in annotations) delete annotations[key];
  }
  for (const [key, value] of Object.entries(requested ?? {}))
    if (!key.startsWith(OPTION_PREFIX)) annotations[key] = value;
  annotations[Annotation.lastAllocated] = stamp;
  const terms = formatTerms(server, requested, stamp);
  if (terms) annotations[Annotation.terms] = terms;
  else if (Annotation.terms in annotations) delete annotations[Annotation.terms];
  if (receipt)
    annotations[Annotation.keyReceipts] = withReceipt(annotations[Annotation.keyReceipts], receipt);
  return annotations;
}

function changed<T, A>(
  held: Record<string, T> | null | undefined,
  actions: Record<string, A> | undefined,
  change: (value: T, action: A) => T,
) {
  if (!held || !actions) return held;
  return mapValues(held, (value, name) => {
    const action = own(actions, name);
    return action ? change(value, action) : value;
  });
}

function changedCounter(
  counter: Counter,
  { action, amount = 0, capacity = counter.capacity }: CounterAction,
): Counter {
  const count = add(clamp(counter.count, 0, capacity), action === "Decrement" ? -amount : amount);
  return { ...counter, capacity, count: clamp(count, 0, capacity) };
}

export function answerFrom({ metadata, status }: GameServer): Allocated {
  const { address, addresses, ports, nodeName, counters, lists } = status;
  return {
    state: "Allocated",
    gameServerName: metadata.name,
    source: "local",
    address,
    addresses: addresses ?? undefined,
    ports: ports ?? undefined,
    nodeName,
    metadata: { labels: metadata.labels, annotations: metadata.annotations },
    counters: counters ?? undefined,
    lists: lists ?? undefined,
  };
}
