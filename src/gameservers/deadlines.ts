// Ends the matches whose own terms say so: `regatta/claim-within` and `regatta/max-match-duration`.
import type { Context } from "../control/context.ts";
import { warning } from "../control/events.ts";
import { type Outcome, revisit, SETTLED, WorkQueue } from "../control/work-queue.ts";
import { isConflict } from "../resources/api-error.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers } from "../resources/kinds.ts";
import { isDeleting, keyOf } from "../resources/meta.ts";
import { Annotation } from "../resources/names.ts";
import { type EndCause, ended } from "../resources/states.ts";
import { termsOf } from "../resources/terms.ts";

/** After an outage, an SDK server may take this long to try its write again. */
const RECOVERY_MS = 5000;

interface Deadline {
  at: number;
  cause: EndCause;
  details: string;
}

const stampOf = ({ metadata }: GameServer) => metadata.annotations?.[Annotation.lastAllocated] ?? "";

/** `claimableSince`: from when the game has certainly been able to store its confirmation. */
export function deadlineOf(server: GameServer, claimableSince: number): Deadline | undefined {
  if (server.status.state !== "Allocated" || isDeleting(server)) return undefined;
  const { claimWithinMs, durationMaxMs } = termsOf(server);
  if (!claimWithinMs && !durationMaxMs) return undefined;
  const deadlines: Deadline[] = [
    {
      at: claimWithinMs && claimableSince + claimWithinMs,
      cause: "Unclaimed",
      details: `the game did not confirm its match within ${claimWithinMs / 1000}s`,
    },
    {
      at: durationMaxMs && Date.parse(stampOf(server)) + durationMaxMs,
      cause: "Overdue",
      details: `the match went over its limit of ${durationMaxMs / 1000}s`,
    },
  ];
  return deadlines.filter(({ at }) => at > 0).toSorted((a, b) => a.at - b.at)[0];
}

export function startDeadlines(context: Context): void {
  const { clock } = context;
  const servers = context.mirror(GameServers);
  const record = context.events.recorder("deadline-controller");
  /** When this process first saw each allocation. A new leader thus starts every claim's clock afresh. */
  const seenAt = new Map<string, number>();
  let lastFailureAt = -Infinity;

  async function reconcile(key: string): Promise<Outcome> {
    const server = servers.get(key);
    const recoveredAt = Math.max(servers.lastOutageAt, lastFailureAt) + RECOVERY_MS;
    const deadline = server && deadlineOf(server, Math.max(seenAt.get(key) ?? clock.now(), recoveredAt));
    if (!server || !deadline) return SETTLED;
    const { at, cause, details } = deadline;
    if (at > clock.now()) return revisit(at - clock.now());
    await servers.update(ended(server, "Shutdown", cause, details)).catch((error) => {
      if (!isConflict(error)) lastFailureAt = clock.now();
      throw error;
    });
    record(server, warning(cause, details));
    return SETTLED;
  }

  const queue = new WorkQueue(context, { name: "deadlines", concurrency: 16, reconcile });
  servers.subscribe((before, after, latest) => {
    const key = keyOf(latest.metadata);
    if (after && deadlineOf(after, clock.now())) {
      if (!before || !seenAt.has(key) || stampOf(before) !== stampOf(after)) seenAt.set(key, clock.now());
      queue.add(key);
    } else if (seenAt.delete(key)) queue.add(key);
  });
}
