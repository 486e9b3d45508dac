import { subtract, type Int64 } from "../support/int64.ts";
import { own } from "../support/json.ts";
import type { GameServer, GameServerStatus } from "./gameserver.ts";
import { isDeleting, withMetadata } from "./meta.ts";
import { Annotation } from "./names.ts";
import type { Priority } from "./schema.ts";

const BEFORE_READY = ["PortAllocation", "Creating", "Starting", "Scheduled", "RequestReady"] as const;
const FINAL = ["Shutdown", "Error", "Unhealthy"] as const;
export const STATES = [...BEFORE_READY, "Ready", "Reserved", "Allocated", ...FINAL] as const;
export type State = (typeof STATES)[number];

const beforeReady = new Set<State>(BEFORE_READY);
const final = new Set<State>(FINAL);

export const isBeforeReady = (server: GameServer) => beforeReady.has(server.status.state);

/** On its way out: it no longer counts as a member of its set. */
export const isLeaving = (server: GameServer) => server.status.state === "Shutdown" || isDeleting(server);

/** Can still change state. */
export const isLive = (server: GameServer) => !final.has(server.status.state) && !isDeleting(server);

/** Holds a match or is promised to one, so Regatta never removes it. */
export const isInUse = (server: GameServer) =>
  (server.status.state === "Allocated" || server.status.state === "Reserved") && !isDeleting(server);

export function withStatus(server: GameServer, change: Partial<GameServerStatus>): GameServer {
  return { ...server, status: { ...server.status, ...change } };
}

/** Gives `server` itself if it already lists them, or has no place yet. */
export function withPodIps(server: GameServer, ips: readonly string[]): GameServer {
  const { addresses } = server.status;
  const missing = ips.filter(
    (ip) => !addresses?.some(({ type, address }) => type === "PodIP" && address === ip),
  );
  if (!addresses || missing.length === 0) return server;
  return withStatus(server, {
    addresses: [...addresses, ...missing.map((address) => ({ type: "PodIP", address }))],
  });
}

export const END_CAUSES = [
  "Shutdown",
  "MissedPings",
  "Exited",
  "OutOfMemory",
  "Evicted",
  "PodLost",
  "PodRefused",
  "Unschedulable",
  "Moved",
  "ScaleDown",
  "Drain",
  "Compaction",
  "Unclaimed",
  "Overdue",
] as const;
export type EndCause = (typeof END_CAUSES)[number];

/** Moves a server to a final state, with the reason on the object. */
export function ended(server: GameServer, state: (typeof FINAL)[number], cause: EndCause, details: string) {
  const annotations = { [Annotation.endCause]: `${cause}: ${details}` };
  return withStatus(withMetadata(server, { annotations }), { state });
}

/** The cause that `ended` left. Games can write annotations too, so only a known one counts. */
export function endCauseOf({ metadata }: GameServer): EndCause | undefined {
  const text = metadata.annotations?.[Annotation.endCause];
  return END_CAUSES.find((cause) => text?.startsWith(`${cause}:`));
}

/** Capacity less count, for a counter or a list; undefined if the server has none of that name. */
export function spareRoom(status: GameServerStatus, type: Priority["type"], key: string): Int64 | undefined {
  if (type === "Counter") {
    const counter = own(status.counters, key);
    return counter && subtract(counter.capacity, counter.count);
  }
  const list = own(status.lists, key);
  return list && subtract(list.capacity, list.values.length);
}

/** It starts anywhere, so that two processes which allocate in one millisecond can still tell their stamps apart. */
let stampSerial = Math.floor(Math.random() * 1_000_000);
let lastStamped = { epochMs: NaN, text: "" };

/**
 * A value for `agones.dev/last-allocated`. Its nanoseconds are a serial number, so that watchers see every
 * allocation, even after the clock has gone back.
 */
export function allocationStamp(epochMs: number): string {
  if (epochMs !== lastStamped.epochMs)
    lastStamped = { epochMs, text: new Date(epochMs).toISOString().slice(0, -1) };
  stampSerial = (stampSerial + 1) % 1_000_000;
  return `${lastStamped.text}${String(stampSerial).padStart(6, "0")}Z`;
}
