// A server that holds several rooms closes its last one and then calls Ready. A new room may be allocated in
// between, and even have reached us, while the game has not yet heard of it.
import type { GameServer } from "../resources/gameserver.ts";
import { Annotation } from "../resources/names.ts";
import { own } from "../support/json.ts";
import type { Edit } from "./pending-edits.ts";
import { allocatedSince, allocationOf, type IsTaken, type Mode, toReady } from "./state-edits.ts";

/** Whether the counter or list of this name holds anything. */
function isOccupied({ status }: GameServer, name: string | undefined): boolean {
  if (name === undefined) return false;
  return (own(status.counters, name)?.count ?? 0) > 0 || (own(status.lists, name)?.values.length ?? 0) > 0;
}

const declaredRooms = (server: GameServer) => server.metadata.annotations?.[Annotation.readyWhenEmpty];

/** If `edit` closes the last declared room, the same write makes the server Ready. */
export function readyWhenEmptied(edit: Edit, mode: Mode): Edit {
  return (before, isPromised) => {
    const after = edit(before, isPromised);
    const rooms = declaredRooms(before);
    const wasLast = isOccupied(before, rooms) && !isOccupied(after, rooms);
    return wasLast && after.status.state === "Allocated" ? toReady(after, mode) : after;
  };
}

/** Remembers which counters and lists the game has left empty during the current run of allocations. */
export class Rooms {
  readonly #emptied = new Map<string, IsTaken>();

  noteChange(name: string, result: GameServer): void {
    if (allocationOf(result) === undefined || isOccupied(result, name)) this.#emptied.delete(name);
    else this.#emptied.set(name, allocatedSince(result));
  }

  observe(server: GameServer): void {
    if (allocationOf(server) === undefined) this.#emptied.clear();
  }

  /** For a call made now, by a game that can know of no more than `seen`. */
  takenSince(seen: GameServer): IsTaken {
    const isNewer = allocatedSince(seen);
    const emptied = [...this.#emptied];
    return (server) =>
      isNewer(server) ||
      (server.status.state === "Allocated" && isOccupied(server, declaredRooms(server))) ||
      emptied.some(([name, isAllocatedSince]) => isAllocatedSince(server) && isOccupied(server, name));
  }
}
