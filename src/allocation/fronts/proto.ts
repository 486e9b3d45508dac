// Between the allocator service's messages and GameServerAllocation, in both directions.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Allocated, AllocationSpec, Selector } from "../../resources/allocation.ts";
import { OPERATORS } from "../../resources/labels.ts";
import { SCHEDULINGS } from "../../resources/schema.ts";
import type { Settings } from "../../resources/settings.ts";
import { int64, type Int64 } from "../../support/int64.ts";
import { mapValues, unlessEmpty } from "../../support/json.ts";
import type {
  AllocationRequest,
  AllocationRequestSchema,
  AllocationResponse,
  AllocationResponseSchema,
  GameServerSelector,
  GameServerSelectorSchema,
} from "../generated/allocation_pb.ts";

// Each of these is in the order of its enum's numbers.
const STATES = ["Ready", "Allocated"] as const;
const PRIORITY_TYPES = ["Counter", "List"] as const;
const ORDERS = ["Ascending", "Descending"] as const;

/** An unknown number stays a number, for admission to refuse by name. */
const named = (names: readonly string[], value: number) => names[value] ?? value;
const narrow = (value: bigint | undefined) => (value === undefined ? undefined : int64(value));
const wide = (value: Int64 | undefined) => (value === undefined ? undefined : BigInt(value));

function mapped<A, B>(map: Record<string, A>, change: (value: A) => B): Record<string, B> | undefined {
  return unlessEmpty(map) && mapValues(map, change);
}

/** A spec that has yet to be admitted. With CountsAndLists off, its fields are dropped. */
export function specFromRequest(request: AllocationRequest, { gates }: Settings): object {
  const { gameServerSelectors, requiredGameServerSelector: required, multiClusterSetting } = request;
  const selector = (given: GameServerSelector) => selectorFromMessage(given, gates.CountsAndLists);
  const metadata = request.metadata ?? request.metaPatch;
  return {
    selectors: unlessEmpty(gameServerSelectors)?.map(selector),
    preferred: unlessEmpty(request.preferredGameServerSelectors)?.map(selector),
    required: required && selector(required),
    scheduling: named(SCHEDULINGS, request.scheduling),
    metadata: metadata && {
      labels: unlessEmpty(metadata.labels),
      annotations: unlessEmpty(metadata.annotations),
    },
    multiClusterSetting: multiClusterSetting && {
      enabled: multiClusterSetting.enabled,
      policySelector: { matchLabels: multiClusterSetting.policySelector?.matchLabels },
    },
    ...(gates.CountsAndLists && actionsFromRequest(request)),
  };
}

function actionsFromRequest({ priorities, counters, lists }: AllocationRequest) {
  return {
    priorities: unlessEmpty(priorities)?.map(({ type, key, order }) => ({
      type: named(PRIORITY_TYPES, type),
      key,
      order: named(ORDERS, order),
    })),
    counters: mapped(counters, ({ action, amount, capacity }) => ({
      action,
      amount: narrow(amount),
      capacity: narrow(capacity),
    })),
    lists: mapped(lists, ({ addValues, deleteValues, capacity }) => ({
      addValues,
      deleteValues,
      capacity: narrow(capacity),
    })),
  };
}

function selectorFromMessage(selector: GameServerSelector, hasCountsAndLists: boolean) {
  const room = (bounds: { minAvailable: bigint; maxAvailable: bigint }) => ({
    minAvailable: int64(bounds.minAvailable),
    maxAvailable: int64(bounds.maxAvailable),
  });
  return {
    matchLabels: unlessEmpty(selector.matchLabels),
    matchExpressions: unlessEmpty(selector.matchExpressions)?.map(({ key, operator, values }) => ({
      key,
      operator: named(OPERATORS, operator),
      values,
    })),
    gameServerState: named(STATES, selector.gameServerState),
    ...(hasCountsAndLists && {
      counters: mapped(selector.counters, (bounds) => ({
        minCount: int64(bounds.minCount),
        maxCount: int64(bounds.maxCount),
        ...room(bounds),
      })),
      lists: mapped(selector.lists, (bounds) => ({ containsValue: bounds.containsValue, ...room(bounds) })),
    }),
  };
}

/** For another cluster. Older peers know only the deprecated fields, so those are filled in too. */
export function requestFromSpec(
  namespace: string,
  spec: AllocationSpec,
): MessageInitShape<typeof AllocationRequestSchema> {
  const selectors = spec.selectors.map(messageFromSelector);
  return {
    namespace,
    gameServerSelectors: selectors,
    preferredGameServerSelectors: selectors.slice(0, -1),
    requiredGameServerSelector: selectors.at(-1),
    scheduling: SCHEDULINGS.indexOf(spec.scheduling),
    metadata: spec.metadata,
    metaPatch: spec.metadata,
    priorities: spec.priorities?.map(({ type, key, order }) => ({
      type: PRIORITY_TYPES.indexOf(type),
      key,
      order: ORDERS.indexOf(order),
    })),
    counters: mapValues(spec.counters ?? {}, ({ action, amount, capacity }) => ({
      action,
      amount: wide(amount),
      capacity: wide(capacity),
    })),
    lists: mapValues(spec.lists ?? {}, (action) => ({ ...action, capacity: wide(action.capacity) })),
  };
}

function messageFromSelector(selector: Selector): MessageInitShape<typeof GameServerSelectorSchema> {
  return {
    matchLabels: selector.matchLabels,
    matchExpressions: selector.matchExpressions?.map((each) => ({
      ...each,
      operator: OPERATORS.indexOf(each.operator),
    })),
    gameServerState: STATES.indexOf(selector.gameServerState),
    counters: mapValues(selector.counters ?? {}, (bounds) => mapValues(bounds, wide)),
    lists: mapValues(selector.lists ?? {}, ({ containsValue, ...bounds }) => ({
      containsValue,
      ...mapValues(bounds, wide),
    })),
  };
}

export function responseFromStatus(status: Allocated): MessageInitShape<typeof AllocationResponseSchema> {
  const { gameServerName, address, nodeName, source, metadata } = status;
  return {
    gameServerName,
    address,
    nodeName,
    source,
    metadata,
    ports: status.ports ?? undefined,
    addresses: status.addresses ?? undefined,
    counters: mapValues(status.counters ?? {}, ({ count, capacity }) => ({
      count: wide(count),
      capacity: wide(capacity),
    })),
    lists: mapValues(status.lists ?? {}, ({ values, capacity }) => ({ values, capacity: wide(capacity) })),
  };
}

export function statusFromResponse(response: AllocationResponse, source: string): Allocated {
  const { gameServerName, address, nodeName, metadata } = response;
  return {
    state: "Allocated",
    gameServerName,
    address,
    nodeName,
    source,
    metadata: { labels: metadata?.labels, annotations: metadata?.annotations },
    ports: response.ports.map(({ name, port }) => ({ name, port })),
    addresses: response.addresses.map(({ type, address }) => ({ type, address })),
    counters: mapped(response.counters, ({ count = 0n, capacity = 0n }) => ({
      count: int64(count),
      capacity: int64(capacity),
    })),
    lists: mapped(response.lists, ({ values, capacity = 0n }) => ({ values, capacity: int64(capacity) })),
  };
}
