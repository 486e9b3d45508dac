import { compare } from "../support/int64.ts";
import type { GameServer } from "./gameserver.ts";
import type { Priority } from "./schema.ts";
import { spareRoom } from "./states.ts";

/** By spare room, for allocation and scale-down alike. A server that has the key comes first in either order. */
export function comparePriorities(
  priorities: Priority[] | null | undefined,
  a: GameServer,
  b: GameServer,
): number {
  for (const { type, key, order } of priorities ?? []) {
    const [first, second] = [spareRoom(a.status, type, key), spareRoom(b.status, type, key)];
    if (first === second) continue;
    if (first === undefined || second === undefined) return first === undefined ? 1 : -1;
    return order === "Descending" ? compare(second, first) : compare(first, second);
  }
  return 0;
}
