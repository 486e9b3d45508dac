import type { GameServerSet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Annotation } from "../resources/names.ts";
import { isBeforeReady, isInUse, isLive } from "../resources/states.ts";
import { type Obstacle, obstacleFrom } from "./conditions.ts";
import { CrashBackoff, isFailedStart } from "./crash-backoff.ts";
import type { Members } from "./members.ts";

const SLOW_START_MS = 120_000;

/** What a set's controller has seen happen. Losing it in a restart only makes the set try sooner. */
export class SetMemory {
  readonly backoff = new CrashBackoff();
  /** Since the set was last resized. */
  finishedMatches = 0;
  /** Why the last creation failed. */
  refusal: string | undefined;

  #progressedAt = Infinity;

  resized(now: number): this {
    this.#progressedAt = now;
    this.finishedMatches = 0;
    return this;
  }

  observe(before: GameServer | undefined, after: GameServer | undefined, now: number): void {
    if (!before || (isBeforeReady(before) && after && !isBeforeReady(after))) this.#progressedAt = now;
    if (!before) return;
    if (isInUse(before) && !(after && isLive(after))) this.finishedMatches++;
    if (after && isFailedStart(before, after, now)) {
      this.backoff.noteFailure(after.metadata.annotations?.[Annotation.endCause] ?? "", now);
    }
  }

  /** When the servers that are starting will have taken too long. */
  slowAt({ idle, ready }: Members): number {
    return idle.size > ready ? this.#progressedAt + SLOW_START_MS : Infinity;
  }

  obstacle({ spec }: GameServerSet, members: Members, now: number): Obstacle | undefined {
    const [blocked] = members.blocked.values();
    if (blocked) return obstacleFrom(blocked.metadata.annotations?.[Annotation.waitingFor] ?? "");
    if (members.ready + members.inUse.size >= spec.replicas) return undefined;
    if (this.refusal)
      return { reason: "FailedCreate", message: `servers cannot be created: ${this.refusal}` };
    if (this.backoff.isForgotten(now)) {
      if (now < this.slowAt(members)) return undefined;
      const message = `no server has become Ready for ${SLOW_START_MS / 1000}s; the game has to call the SDK's Ready(), and a service account of its own needs the SDK's rights`;
      return { reason: "SlowStart", message };
    }
    return {
      reason: "FailedStart",
      message: `servers fail to start, and are retried ever more slowly: ${this.backoff.cause}`,
    };
  }
}
