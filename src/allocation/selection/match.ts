import type { AllocationSpec, CounterAction, ListAction, Selector } from "../../resources/allocation.ts";
import type { Counter, GameServer, List } from "../../resources/gameserver.ts";
import { matchesLabels } from "../../resources/labels.ts";
import { type Int64, subtract } from "../../support/int64.ts";
import { own } from "../../support/json.ts";

/** What a server must hold, beyond the selector, for the request's actions to be carried out in full. */
export type Needs = Pick<AllocationSpec, "counters" | "lists">;

/** Completes "N servers …". Undefined for a server that fits. */
export type Misfit = string | undefined;

const within = (value: Int64, min: Int64 = 0, max: Int64 = 0) => value >= min && (max === 0 || value <= max);

export function misfitOf(server: GameServer, selector: Selector): Misfit {
  const { state, counters, lists } = server.status;
  if (!matchesLabels(selector, server.metadata.labels)) return "with other labels";
  if (state !== selector.gameServerState) return state;
  for (const [name, bounds] of Object.entries(selector.counters ?? {})) {
    const counter = own(counters, name);
    if (!counter) return `${state} without a counter "${name}"`;
    if (!within(counter.count, bounds.minCount, bounds.maxCount))
      return `${state} with counter "${name}" out of bounds`;
    const room = subtract(counter.capacity, counter.count);
    if (!hasRoom(room, bounds)) return `${state} without the room asked for in counter "${name}"`;
  }
  for (const [name, bounds] of Object.entries(selector.lists ?? {})) {
    const list = own(lists, name);
    if (!list) return `${state} without a list "${name}"`;
    const room = subtract(list.capacity, list.values.length);
    if (!hasRoom(room, bounds)) return `${state} without the room asked for in list "${name}"`;
    const { containsValue } = bounds;
    if (containsValue && !list.values.includes(containsValue))
      return `${state} without that value in list "${name}"`;
  }
  return undefined;
}

/** A template may start a counter above its capacity, which leaves no room and not less than none. */
function hasRoom(
  room: Int64,
  { minAvailable, maxAvailable }: { minAvailable?: Int64; maxAvailable?: Int64 },
) {
  return within(room < 0 ? 0 : room, minAvailable, maxAvailable);
}

export function shortfallOf({ status: { state, counters, lists } }: GameServer, needs: Needs): Misfit {
  for (const [name, action] of Object.entries(needs.counters ?? {})) {
    const counter = own(counters, name);
    if (!counter) return `${state} without a counter "${name}"`;
    if (!fitsCounter(counter, action)) return `${state} without room in counter "${name}"`;
  }
  for (const [name, action] of Object.entries(needs.lists ?? {})) {
    const list = own(lists, name);
    if (!list) return `${state} without a list "${name}"`;
    const { capacity, values } = changedList(list, action);
    if (values.length > capacity) return `${state} without room in list "${name}"`;
  }
  return undefined;
}

function fitsCounter(counter: Counter, { action, amount = 0, capacity = counter.capacity }: CounterAction) {
  return action !== "Increment" || amount === 0 || amount <= subtract(capacity, counter.count);
}

/** Room is judged after the deletions, so that one value can be swapped for another in a full list. */
export function changedList(
  list: List,
  { capacity = list.capacity, addValues = [], deleteValues }: ListAction,
): List {
  const values = new Set([...list.values.slice(0, Number(capacity)), ...addValues]);
  for (const value of deleteValues ?? []) values.delete(value);
  return { ...list, capacity, values: [...values] };
}
