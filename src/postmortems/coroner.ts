// Leaves a record of every server that ends.
import type { Context } from "../control/context.ts";
import { SETTLED, WorkQueue } from "../control/work-queue.ts";
import { ApiError } from "../resources/api-error.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers } from "../resources/kinds.ts";
import { isLive } from "../resources/states.ts";
import { type LastLog, LOGS_KEPT, storeLogs } from "./last-logs.ts";
import { Ring } from "./pages.ts";
import { postMortemOf } from "./record.ts";

export interface LogKeeping {
  /** The namespace that the logs are kept in. */
  home: string;
  /** The last `LOG_LINES` of a server's game. */
  read(server: GameServer): Promise<string>;
}

/** What ends within this time shares a write. */
const GATHER_MS = 1000;
/** When many fail at once, a few of their logs tell the story. */
const LOG_READS_MAX = 16;
const LOGS_KEY = "logs";

export function startCoroner(context: Context, logs?: LogKeeping): void {
  const { store, clock, log } = context;
  const rings = new Map<string, Ring>();
  const pendingLogs: LastLog[] = [];
  let reads = 0;

  async function flush(key: string): Promise<void> {
    if (key === LOGS_KEY && logs) {
      const batch = [...pendingLogs];
      await storeLogs(store, logs.home, batch, clock.now());
      pendingLogs.splice(0, batch.length);
    }
    const ring = rings.get(key);
    await ring?.flush().catch((error) => {
      // A namespace that is going takes no more records.
      if (!(error instanceof ApiError && (error.code === 403 || error.code === 404))) throw error;
      ring.pending.length = 0;
    });
    if (ring?.pending.length === 0) rings.delete(key);
  }
  const queue = new WorkQueue(context, {
    name: "post-mortems",
    concurrency: 2,
    reconcile: (key) => flush(key).then(() => SETTLED),
  });

  async function keepLog(server: GameServer): Promise<void> {
    const { namespace = "", uid, name } = server.metadata;
    if (!logs || !server.status.nodeName || reads >= LOG_READS_MAX || pendingLogs.length >= LOGS_KEPT) return;
    reads++;
    const text = await logs
      .read(server)
      .catch((error) => log.debug(`cannot read the last log of ${name}`, { error }));
    reads--;
    if (!text) return;
    pendingLogs.push({ namespace, uid, text });
    queue.addAfter(LOGS_KEY, GATHER_MS / 2);
  }

  context.mirror(GameServers).subscribe((before, after, latest) => {
    if (!before || !isLive(before) || (after && isLive(after))) return;
    const record = postMortemOf(before, after, clock.now());
    const { namespace = "" } = before.metadata;
    const name = record.isFailure ? "failures" : "endings";
    const key = `${namespace}/${name}`;
    if (!rings.has(key)) rings.set(key, new Ring(store, namespace, name));
    rings.get(key)?.add(record);
    queue.addAfter(key, GATHER_MS);
    if (record.isFailure) void keepLog(latest);
  });
}
