import type { Totals } from "../resources/fleet.ts";
import type { GameServer, GameServerSpec } from "../resources/gameserver.ts";
import { int64, type Int64 } from "../support/int64.ts";

interface Sums extends Record<keyof Totals, bigint> {
  holders: number;
}

const NO_SUMS: Sums = { holders: 0, count: 0n, capacity: 0n, allocatedCount: 0n, allocatedCapacity: 0n };

/** Sums for each counter or list. They are exact inside, so that taking away undoes adding even past int64. */
export class TotalsByKey {
  readonly #sums = new Map<string, Sums>();

  add(key: string, amounts: Partial<Record<keyof Totals, Int64>>, sign: 1 | -1 = 1): void {
    const sums = this.#sums.get(key) ?? { ...NO_SUMS };
    for (const field of ["count", "capacity", "allocatedCount", "allocatedCapacity"] as const) {
      if (amounts[field]) sums[field] += BigInt(amounts[field]) * BigInt(sign);
    }
    sums.holders += sign;
    if (sums.holders > 0) this.#sums.set(key, sums);
    else this.#sums.delete(key);
  }

  addServer({ status }: GameServer, group: "counters" | "lists", sign: 1 | -1): void {
    for (const [key, held] of Object.entries<Held>(status[group] ?? {})) {
      const { capacity } = held;
      const count = "values" in held ? held.values.length : held.count;
      const allocated = status.state === "Allocated" && {
        allocatedCount: count,
        allocatedCapacity: capacity,
      };
      this.add(key, { count, capacity, ...allocated }, sign);
    }
  }

  /** The template's keys are there even while no server is. */
  toStatus(declared: GameServerSpec["counters" | "lists"]): Record<string, Totals> | undefined {
    const keys = new Set([...Object.keys(declared ?? {}), ...this.#sums.keys()]);
    const entries = Array.from(keys, (key): [string, Totals] => {
      const { count, capacity, allocatedCount, allocatedCapacity } = this.#sums.get(key) ?? NO_SUMS;
      const allocated = {
        allocatedCount: int64(allocatedCount),
        allocatedCapacity: int64(allocatedCapacity),
      };
      return [key, { count: int64(count), capacity: int64(capacity), ...allocated }];
    });
    return keys.size > 0 ? Object.fromEntries(entries) : undefined;
  }
}

type Held = { capacity: Int64 } & ({ count: Int64 } | { values: string[] });
