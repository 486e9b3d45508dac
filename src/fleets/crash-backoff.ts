import type { GameServer } from "../resources/gameserver.ts";
import { Annotation } from "../resources/names.ts";
import { type EndCause, endCauseOf, isBeforeReady, isLive } from "../resources/states.ts";
import { backoffMs } from "../support/clock.ts";

const FIRST_MS = 1000;
const MAX_MS = 60_000;
/** A game that fails within this time of its creation, with no match, has failed to start. */
const YOUNG_MS = 30_000;
/** A set that has had no failed start for this long begins again at the shortest delay. */
const FORGET_MS = 3 * MAX_MS;

const CRASHES = new Set<EndCause | undefined>(["Exited", "OutOfMemory"]);
const FAILURES = new Set([...CRASHES, "Shutdown", "MissedPings", "PodRefused", "Unschedulable"]);

export function isFailedStart(before: GameServer, after: GameServer, now: number): boolean {
  if (!isLive(before) || isLive(after) || after.metadata.annotations?.[Annotation.lastAllocated])
    return false;
  if (isBeforeReady(before)) return FAILURES.has(endCauseOf(after));
  return CRASHES.has(endCauseOf(after)) && now - Date.parse(after.metadata.creationTimestamp) < YOUNG_MS;
}

/** Each failed start keeps its own place empty for a while, so a few of them never hold up a healthy set. */
export class CrashBackoff {
  /** Why the last one failed. */
  cause = "";
  #emptyUntil: number[] = [];
  #waves = 0;
  #waveEndsAt = -Infinity;

  noteFailure(cause: string, now: number): void {
    this.cause = cause;
    if (this.isForgotten(now)) this.#waves = 0;
    if (now >= this.#waveEndsAt) this.#waveEndsAt = now + backoffMs(++this.#waves, FIRST_MS, MAX_MS);
    this.#emptyUntil.push(this.#waveEndsAt);
  }

  placesHeld(now: number): number {
    this.#emptyUntil = this.#emptyUntil.filter((until) => until > now && until <= now + MAX_MS);
    return this.#emptyUntil.length;
  }

  isForgotten(now: number): boolean {
    return now > this.#waveEndsAt + FORGET_MS;
  }
}
