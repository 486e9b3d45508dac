import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fleetWith } from "../../test/support/policies.ts";
import type { CapacityPolicy } from "../resources/autoscaler.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { INT64_MAX } from "../support/int64.ts";
import { type Measure, sizeForCapacity } from "./capacity.ts";

interface Seats {
  capacity: number;
  /** The counts of the Allocated servers. */
  playing?: number[];
  ready: number;
  /** What a new server starts with. */
  initial?: number;
  waiting?: number;
}

function size(measure: Measure, policy: Omit<CapacityPolicy, "key">, seats: Seats) {
  const { capacity, playing = [], ready, initial = 0, waiting = 0 } = seats;
  const fresh =
    measure === "counter"
      ? { counters: { seats: { count: initial, capacity } } }
      : { lists: { seats: { values: Array.from({ length: initial }, (_, i) => `p${i}`), capacity } } };
  const replicas = playing.length + ready;
  const allocatedCount = playing.reduce((a, b) => a + b, 0);
  const totals = {
    count: allocatedCount + ready * initial,
    capacity: replicas * capacity,
    allocatedCount,
    allocatedCapacity: playing.length * capacity,
  };
  const status = { replicas, allocatedReplicas: playing.length, [`${measure}s`]: { seats: totals } };
  const removable = () => Array.from({ length: ready }, () => ({ status: fresh }) as GameServer);
  const view = { fleet: fleetWith(status, fresh), waiting, removable };
  return sizeForCapacity(measure, { key: "seats", ...policy }, view);
}

describe.each(["counter", "list"] as const)("a %s policy", (measure) => {
  const fifteen = { bufferSize: 15, maxCapacity: 100 };
  const share = { bufferSize: "40%", minCapacity: 10, maxCapacity: 100 };

  test.each<[string, Omit<CapacityPolicy, "key">, Omit<Seats, "capacity">, number, string?]>([
    ["grows to the buffer", fifteen, { playing: [10, 10, 8], ready: 0 }, 5],
    ["stops at maxCapacity", fifteen, { playing: [8, ...Array(8).fill(10)], ready: 0 }, 10, "maximum"],
    ["shrinks to the buffer", fifteen, { playing: [10, 10], ready: 4 }, 4],
    ["stays when the buffer is met", fifteen, { playing: [5], ready: 1 }, 2],
    ["allows for what a new server starts with", fifteen, { ready: 3, initial: 7 }, 5],
    ["grows to minCapacity", { ...fifteen, minCapacity: 55 }, { ready: 3 }, 6, "minimum"],
    ["shrinks no further than minCapacity", { ...fifteen, minCapacity: 35 }, { ready: 9 }, 4, "minimum"],
    ["trims to maxCapacity", { bufferSize: 20, maxCapacity: 20 }, { ready: 4, initial: 7 }, 2, "maximum"],
    ["starts from no servers", fifteen, { ready: 0 }, 2],
    ["sizes a share from Allocated servers", share, { playing: [7, 7, 7], ready: 0, initial: 7 }, 5],
    ["keeps one server when a share has nothing to go by", share, { ready: 3 }, 1, "minimum"],
    ["adds a place for each waiting request", fifteen, { playing: [5], ready: 1, waiting: 11 }, 4],
    [
      "adds a server when requests wait beside free room",
      fifteen,
      { playing: [1, 1], ready: 0, waiting: 1 },
      3,
    ],
    ["adds no second one, and keeps the first", fifteen, { playing: [1, 1], ready: 1, waiting: 1 }, 3],
  ])("%s", (_, policy, seats, replicas, limit) => {
    const expected = { replicas, limit, reason: expect.stringContaining(`${measure} "seats"`) };
    expect(size(measure, policy, { capacity: 10, ...seats })).toEqual(expected);
  });

  test("says why a buffer cannot be filled", () => {
    expect(() => size(measure, fifteen, { capacity: 4, initial: 4, ready: 1 })).toThrow("no free room");
    const view = { fleet: fleetWith(), waiting: 0, removable: () => [] };
    expect(() => sizeForCapacity(measure, { key: "constructor", ...fifteen }, view)).toThrow(
      `template has no ${measure} "constructor"`,
    );
  });

  test("settles, with the buffer met unless a limit is reported", () => {
    const upTo = (max: number) => fc.integer({ min: 1, max });
    const cases = fc.record({
      capacity: upTo(12),
      loads: fc.array(upTo(12), { maxLength: 6 }),
      ready: fc.nat(20),
      bufferSize: upTo(30),
      minCapacity: fc.nat(80),
      slack: fc.nat(100),
    });
    const settles = fc.property(cases, ({ capacity, loads, ready, bufferSize, minCapacity, slack }) => {
      const playing = loads.map((load) => Math.min(load, capacity));
      const policy = { bufferSize, minCapacity, maxCapacity: Math.max(minCapacity, bufferSize) + slack };
      const step = () => {
        const next = size(measure, policy, { capacity, playing, ready });
        ready = Math.max(0, next.replicas - playing.length);
        return next;
      };
      const [, , settled, again] = [step(), step(), step(), step()];
      expect(again.replicas).toBe(settled.replicas);
      const free = again.replicas * capacity - playing.reduce((a, b) => a + b, 0);
      if (!again.limit) expect(free).toBeGreaterThanOrEqual(bufferSize);
    });
    fc.assert(settles, { seed: 1, numRuns: 1000 });
  });
});

test("capacities beyond 2^53 are exact", () => {
  const capacity = 2n ** 61n + 1n;
  const seats = { count: capacity - 4n, capacity, allocatedCount: 0, allocatedCapacity: 0 };
  const fleet = fleetWith(
    { replicas: 1, counters: { seats } },
    { counters: { seats: { count: 0, capacity } } },
  );
  const view = { fleet, waiting: 0, removable: () => [] };
  const sizeFor = (bufferSize: number) =>
    sizeForCapacity("counter", { key: "seats", bufferSize, maxCapacity: INT64_MAX }, view).replicas;
  expect([sizeFor(4), sizeFor(5)]).toEqual([1, 2]);
});
