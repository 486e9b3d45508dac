// Counters, lists and players. Clients match on these error texts, and expect the code Unknown for all.
// A promised addition is kept even past capacity: the player is there, and forgetting that would sell the seat twice.
import type { Counter, GameServer, List } from "../resources/gameserver.ts";
import { withStatus } from "../resources/states.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { int64 } from "../support/int64.ts";
import { own } from "../support/json.ts";
import type { Edit } from "./pending-edits.ts";

export const refusal = (message: string) => new RpcError(Code.Unknown, message);
const outOfRange = (rule: string) => refusal(`out of range. ${rule}`);

export function counterOf({ status }: GameServer, name: string): Counter {
  const counter = own(status.counters, name);
  if (!counter) throw refusal(`counter not found: ${name}`);
  return counter;
}

export interface CounterUpdate {
  count?: bigint;
  capacity?: bigint;
  countDiff: bigint;
}

export function updateCounter(name: string, update: CounterUpdate): Edit {
  if (update.count === undefined && update.capacity === undefined && update.countDiff === 0n) {
    throw refusal("invalid argument. The update needs a count, a capacity or a countDiff other than 0");
  }
  return (server, isPromised) => {
    const old = counterOf(server, name);
    const capacity = update.capacity ?? BigInt(old.capacity);
    if (capacity < 0) {
      throw outOfRange(`Capacity must be greater than or equal to 0. Found Capacity: ${capacity}`);
    }
    const checked = (count: bigint, isRising: boolean) => {
      if (isPromised) return count < 0 ? 0n : count;
      if (count >= 0 && (count <= capacity || !isRising)) return count;
      throw outOfRange(
        `Count must be within range [0,Capacity]. Found Count: ${count}, Capacity: ${capacity}`,
      );
    };
    let count = update.capacity !== undefined && old.count > capacity ? capacity : BigInt(old.count);
    if (update.count !== undefined) count = checked(update.count, true);
    count = checked(count + update.countDiff, update.countDiff > 0);
    const counter = { ...old, count: int64(count), capacity: int64(capacity) };
    return withStatus(server, { counters: { ...server.status.counters, [name]: counter } });
  };
}

export function listOf({ status }: GameServer, name: string): List {
  const list = own(status.lists, name);
  if (!list) throw refusal(`list not found: ${name}`);
  return list;
}

function editList(name: string, change: (list: List, isPromised: boolean) => Partial<List>): Edit {
  return (server, isPromised) => {
    const old = listOf(server, name);
    const list = { ...old, ...change(old, isPromised) };
    return withStatus(server, { lists: { ...server.status.lists, [name]: list } });
  };
}

export function addListValue(name: string, value: string): Edit {
  return editList(name, ({ capacity, values }, isPromised) => {
    if (!isPromised && values.length >= capacity) {
      throw outOfRange(`No available capacity. Current Capacity: ${capacity}, List Size: ${values.length}`);
    }
    if (!values.includes(value)) return { values: [...values, value] };
    if (isPromised) return {};
    throw refusal(`already exists. Value: ${value} already in List: ${name}`);
  });
}

export function removeListValue(name: string, value: string): Edit {
  return editList(name, ({ values }, isPromised) => {
    if (!isPromised && !values.includes(value))
      throw refusal(`not found: value ${value} not in list ${name}`);
    return { values: values.filter((other) => other !== value) };
  });
}

export interface ListUpdate {
  capacity: bigint;
  values: string[];
  paths: string[];
}

export function updateList(name: string, update: ListUpdate, itemsMax: number): Edit {
  const paths = update.paths.length > 0 ? update.paths : impliedPaths(update);
  const unknown = paths.find((path) => !["name", "capacity", "values"].includes(path));
  if (unknown !== undefined) throw refusal(`invalid argument. A list has no field "${unknown}"`);
  if (update.capacity < 0 || update.capacity > itemsMax) {
    throw outOfRange(`Capacity must be within range [0,${itemsMax}]. Found Capacity: ${update.capacity}`);
  }
  const wanted = paths.includes("values") ? new Set(update.values) : undefined;
  return editList(name, (old) => {
    const capacity = Number(paths.includes("capacity") ? update.capacity : old.capacity);
    const values = wanted
      ? new Set([...old.values.filter((value) => wanted.has(value)), ...wanted])
      : old.values;
    return { capacity, values: [...values].slice(0, capacity) };
  });
}

/** The Node.js SDK sets a capacity with an empty mask. */
function impliedPaths({ capacity, values }: ListUpdate): string[] {
  if (values.length === 0) return ["capacity"];
  return capacity === 0n ? ["values"] : ["capacity", "values"];
}

export function playersOf({ status: { players } }: GameServer) {
  return { count: players?.count ?? 0, capacity: players?.capacity ?? 0, ids: players?.ids ?? [] };
}

function withPlayerIds(server: GameServer, ids: string[]): GameServer {
  return withStatus(server, { players: { ...playersOf(server), ids, count: ids.length } });
}

export function connectPlayer(id: string): Edit {
  return (server, isPromised) => {
    const { ids, capacity } = playersOf(server);
    if (ids.includes(id)) return server;
    if (!isPromised && ids.length >= capacity) throw refusal("players are already at capacity");
    return withPlayerIds(server, [...ids, id]);
  };
}

export function disconnectPlayer(id: string): Edit {
  return (server) =>
    withPlayerIds(
      server,
      playersOf(server).ids.filter((other) => other !== id),
    );
}

export function setPlayerCapacity(capacity: bigint): Edit {
  return (server) => withStatus(server, { players: { ...playersOf(server), capacity: int64(capacity) } });
}
