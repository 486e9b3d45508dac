// The Counter and List policies. Sums are bigints throughout, since a capacity may be any int64.
import type { CapacityPolicy } from "../resources/autoscaler.ts";
import type { GameServerStatus } from "../resources/gameserver.ts";
import { own } from "../support/json.ts";
import { bufferFor, divideUp } from "./buffer.ts";
import { type Evaluate, type FleetView, type Load, REPLICAS_MAX, type Size } from "./decision.ts";

export type Measure = "counter" | "list";

interface Room {
  count: bigint;
  capacity: bigint;
}

/** A Fleet as one policy sees it. `count` and `capacity` are its totals. */
interface Survey extends Room {
  replicas: bigint;
  waiting: bigint;
  /** Whether requests wait and every server is in use, so that whatever room is left does not suit them. */
  isStarved: boolean;
  /** What one new server brings. */
  fresh: Room;
  /** The free room to keep, with a place for each waiting request. */
  buffer: bigint;
  min: bigint;
  max: bigint;
}

interface Target {
  replicas: bigint;
  limit?: Size["limit"];
}

export function capacityPolicy(measure: Measure, policy: CapacityPolicy): Evaluate {
  const refill = (load: Load) => sizeForCapacity(measure, policy, { ...load, removable: () => [] });
  return (view) => ({ kind: "size", ...sizeForCapacity(measure, policy, view), refill });
}

export function sizeForCapacity(measure: Measure, policy: CapacityPolicy, view: FleetView): Size {
  const survey = surveyOf(view, measure, policy);
  const rooms = () => view.removable().map(({ status }) => roomOf(status, measure, policy.key));
  const isIdle = typeof policy.bufferSize === "string" && survey.buffer <= 0n;
  const target: Target =
    isIdle && survey.fresh.capacity >= survey.min
      ? { replicas: 1n, limit: "minimum" }
      : settle(survey, rooms);
  return explain(target, survey, measure, policy);
}

const freeOf = ({ count, capacity }: Room) => capacity - count;
const atLeastOne = (replicas: bigint) => (replicas < 1n ? 1n : replicas);
const isShort = (survey: Survey) =>
  (freeOf(survey) < survey.buffer || survey.isStarved) && survey.capacity <= survey.max;

function settle(survey: Survey, rooms: () => (Room | undefined)[]): Target {
  const { replicas, capacity, fresh, buffer, min, max } = survey;
  if (capacity < min) {
    if (fresh.capacity === 0n)
      throw new Error("its capacity in the template is 0, so minCapacity is out of reach");
    return { replicas: replicas + divideUp(min - capacity, fresh.capacity), limit: "minimum" };
  }
  if (isShort(survey)) return grow(survey);
  if (capacity > max && freeOf(survey) <= buffer) return trim(survey, rooms());
  if (freeOf(survey) === buffer) return { replicas };
  if (capacity === min) return { replicas, limit: "minimum" };
  // A server that was started for waiting requests stays until they have had it.
  return shrink(survey, survey.waiting > 0n ? [] : rooms());
}

function grow(survey: Survey): Target {
  const { replicas, capacity, fresh, buffer, max } = survey;
  if (freeOf(fresh) <= 0n)
    throw new Error("a new server starts with no free room, so the buffer cannot be filled");
  const wanted = atLeastOne(divideUp(buffer - freeOf(survey), freeOf(fresh)));
  const allowed = (max - capacity) / fresh.capacity;
  return wanted > allowed
    ? { replicas: replicas + allowed, limit: "maximum" }
    : { replicas: replicas + wanted };
}

/** Down to maxCapacity, but not below minCapacity: the next evaluation would only grow back. */
function trim({ replicas, capacity, min, max }: Survey, rooms: (Room | undefined)[]): Target {
  for (const room of rooms) {
    const remaining = capacity - (room?.capacity ?? 0n);
    if (capacity <= max || remaining < min) break;
    capacity = remaining;
    replicas--;
  }
  return { replicas: atLeastOne(replicas), limit: "maximum" };
}

/** Takes servers for as long as the buffer and minCapacity still hold without them. */
function shrink({ replicas, count, capacity, buffer, min }: Survey, rooms: (Room | undefined)[]): Target {
  for (const room of rooms) {
    replicas--;
    if (!room) continue;
    count -= room.count;
    capacity -= room.capacity;
    if (capacity - count < buffer) return { replicas: atLeastOne(replicas + 1n) };
    if (capacity < min) return { replicas: atLeastOne(replicas + 1n), limit: "minimum" };
    if (capacity - count === buffer) break;
    if (capacity === min) return { replicas: atLeastOne(replicas), limit: "minimum" };
  }
  return { replicas: atLeastOne(replicas) };
}

function explain(
  { replicas, limit }: Target,
  survey: Survey,
  measure: Measure,
  { key }: CapacityPolicy,
): Size {
  const room = `${measure} "${key}" has ${freeOf(survey)} free of ${survey.capacity}`;
  const waiting = survey.waiting > 0n ? ` and ${survey.waiting} waiting` : "";
  return {
    replicas: Math.min(Number(replicas), REPLICAS_MAX),
    limit,
    reason: `${room}, for a buffer of ${survey.buffer - survey.waiting}${waiting}${limit ? `; held at the ${limit}` : ""}`,
  };
}

function surveyOf({ fleet, waiting }: Load, measure: Measure, policy: CapacityPolicy): Survey {
  const { spec, status } = fleet;
  const { key, bufferSize, minCapacity = 0, maxCapacity } = policy;
  const fresh = roomOf(spec.template.spec, measure, key);
  if (!fresh) throw new Error(`the Fleet's template has no ${measure} "${key}"`);
  const totals = own(status?.[`${measure}s`], key);
  if (!totals && status?.replicas)
    throw new Error(`none of the Fleet's servers has the ${measure} "${key}" yet`);
  const { replicas = 0, allocatedReplicas = 0, reservedReplicas = 0 } = status ?? {};
  return {
    replicas: BigInt(replicas),
    count: BigInt(totals?.count ?? 0),
    capacity: BigInt(totals?.capacity ?? 0),
    waiting: BigInt(waiting),
    isStarved: waiting > 0 && replicas <= allocatedReplicas + reservedReplicas,
    fresh,
    buffer: bufferFor(BigInt(totals?.allocatedCount ?? 0), bufferSize) + BigInt(waiting),
    min: BigInt(minCapacity),
    max: BigInt(maxCapacity),
  };
}

function roomOf(
  { counters, lists }: Pick<GameServerStatus, "counters" | "lists">,
  measure: Measure,
  key: string,
): Room | undefined {
  if (measure === "counter") {
    const counter = own(counters, key);
    return counter && { count: BigInt(counter.count), capacity: BigInt(counter.capacity) };
  }
  const list = own(lists, key);
  return list && { count: BigInt(list.values.length), capacity: BigInt(list.capacity) };
}
