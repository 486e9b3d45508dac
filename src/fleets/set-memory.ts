import type { GameServerSet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Annotation } from "../resources/names.ts";
import { isInUse, isLive } from "../resources/states.ts";
import { type Obstacle, obstacleFrom } from "./conditions.ts";
import { CrashBackoff, isFailedStart } from "./crash-backoff.ts";
import type { Members } from "./members.ts";

/** What a set's controller has seen happen. Losing it in a restart only makes the set try sooner. */
export class SetMemory {
  readonly backoff = new CrashBackoff();
  /** Since the set was last resized. */
  finishedMatches = 0;
  /** Why the last creation failed. */
  refusal: string | undefined;

  resized(): this {
    this.finishedMatches = 0;
    return this;
  }

  observe(before: GameServer, after: GameServer | undefined, now: number): void {
    if (isInUse(before) && !(after && isLive(after))) this.finishedMatches++;
    if (after && isFailedStart(before, after, now)) {
      this.backoff.noteFailure(after.metadata.annotations?.[Annotation.endCause] ?? "", now);
    }
  }

  obstacle({ spec }: GameServerSet, members: Members, now: number): Obstacle | undefined {
    const [blocked] = members.blocked.values();
    if (blocked) return obstacleFrom(blocked.metadata.annotations?.[Annotation.waitingFor] ?? "");
    if (members.ready + members.inUse.size >= spec.replicas) return undefined;
    if (this.refusal)
      return { reason: "FailedCreate", message: `servers cannot be created: ${this.refusal}` };
    if (this.backoff.isForgotten(now)) return undefined;
    return {
      reason: "FailedStart",
      message: `servers fail to start, and are retried ever more slowly: ${this.backoff.cause}`,
    };
  }
}
