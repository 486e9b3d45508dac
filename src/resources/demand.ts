// How an allocator tells an autoscaler that its Fleet is being asked for. A report runs out by itself, so an
// allocator that dies leaves no Fleet scaled up.
import { timestamp } from "../support/clock.ts";
import type { FleetAutoscaler } from "./autoscaler.ts";

export const DEMAND_ANNOTATION = "status.regatta/demand";

export function formatDemand(waiting: number, expiresAt: number): string {
  return `${waiting} ${timestamp(expiresAt)}`;
}

/** The requests that wait: 0 if one was only refused, and undefined if none has asked lately. */
export function demandOn({ metadata }: FleetAutoscaler, now: number): number | undefined {
  const [, waiting, expiry = ""] =
    /^(\d{1,6}) (\S+)$/.exec(metadata.annotations?.[DEMAND_ANNOTATION] ?? "") ?? [];
  return Date.parse(expiry) > now ? Number(waiting) : undefined;
}
