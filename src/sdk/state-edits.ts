import type { GameServer } from "../resources/gameserver.ts";
import { isDeleting, withMetadata } from "../resources/meta.ts";
import { Annotation } from "../resources/names.ts";
import { ended, isLive, withPodIps, withStatus } from "../resources/states.ts";
import { Code, RpcError } from "../rpc/status.ts";
import type { Edit } from "./pending-edits.ts";

/**
 * - `native`: a native sidecar, or one machine. It writes Ready itself once the address is stored.
 * - `plain`: an ordinary container. The controller must note which game container became Ready.
 * - `local`: no controller and no allocator, and no state is final.
 */
export type Mode = "native" | "plain" | "local";

/** Says whether a server holds a match that the game did not know of when it made its call. */
export type IsTaken = (server: GameServer) => boolean;

/** Differs for each allocation, and is undefined between them. */
export function allocationOf({ status, metadata }: GameServer): string | undefined {
  return status.state === "Allocated" ? (metadata.annotations?.[Annotation.lastAllocated] ?? "") : undefined;
}

export function allocatedSince(seen: GameServer): IsTaken {
  const known = allocationOf(seen);
  return (server) => allocationOf(server) !== undefined && allocationOf(server) !== known;
}

const canChange = (server: GameServer, mode: Mode) => mode === "local" || isLive(server);

function requireLive(server: GameServer, mode: Mode): void {
  if (canChange(server, mode)) return;
  const why = isDeleting(server) ? "being deleted" : server.status.state;
  throw new RpcError(Code.FailedPrecondition, `GameServer ${server.metadata.name} is ${why}`);
}

export function toReady(server: GameServer, mode: Mode): GameServer {
  if (!canChange(server, mode) || server.status.state === "Ready") return server;
  const isDirect = mode === "local" || (mode === "native" && server.status.address);
  return withStatus(server, { state: isDirect ? "Ready" : "RequestReady", reservedUntil: null });
}

/** Losing to an allocation is no error: games exit when Ready fails, which would end the new match. */
export function ready(mode: Mode, isTaken: IsTaken, podIps: string[]): Edit {
  return (server) => {
    const next = isTaken(server) ? server : toReady(server, mode);
    return next === server ? server : withPodIps(next, podIps);
  };
}

export function allocate(mode: Mode, stamp: string): Edit {
  return (server) => {
    requireLive(server, mode);
    const stamped = withMetadata(server, { annotations: { [Annotation.lastAllocated]: stamp } });
    return withStatus(stamped, { state: "Allocated", reservedUntil: null });
  };
}

export function reserve(mode: Mode, reservedUntil: string | null, isTaken: IsTaken): Edit {
  return (server) => {
    requireLive(server, mode);
    if (isTaken(server)) {
      throw new RpcError(
        Code.FailedPrecondition,
        `GameServer ${server.metadata.name} has just been allocated`,
      );
    }
    return withStatus(server, { state: "Reserved", reservedUntil });
  };
}

/** When a reservation runs out, in milliseconds since the epoch. */
export function expiryOf({ status }: GameServer): number | undefined {
  return status.state === "Reserved" && status.reservedUntil ? Date.parse(status.reservedUntil) : undefined;
}

export function expire(mode: Mode, expiry: number): Edit {
  return (server) => (expiryOf(server) === expiry ? toReady(server, mode) : server);
}

export function shutdown(mode: Mode): Edit {
  return (server) =>
    canChange(server, mode)
      ? ended(withStatus(server, { reservedUntil: null }), "Shutdown", "Shutdown", "the game called Shutdown")
      : server;
}
