// The small, long-lived process that owns the games, so that they outlive the control plane.
import { setMaxListeners } from "node:events";
import { statSync } from "node:fs";
import { systemClock } from "../../support/clock.ts";
import { createLog } from "../../support/log.ts";
import { dataFolder } from "../data-folder.ts";
import { takeLock } from "../process-lock.ts";
import { Host } from "./host.ts";
import { boundLog, LOG_CHECK_INTERVAL_MS } from "./log-file.ts";
import { hostLock, hostLog, readOrders, STOP_EVERYTHING } from "./orders.ts";
import { linkToPlane } from "./plane-link.ts";

const FLUSH_TIMEOUT_MS = 1000;
/** A volume may be away for a moment. */
const FOLDER_GONE_MS = 30_000;

const folder = dataFolder(process.argv[2]);
const log = createLog("info");
const orders = readOrders(folder);
if (!orders || takeLock(hostLock(folder))) process.exit(0);

const link = linkToPlane(folder, orders);
const { signal } = new AbortController();
setMaxListeners(0, signal);
const host = new Host({ store: link.store, clock: systemClock, log, signal }, folder, link.orders);
const started = host.start().catch((error) => {
  log.error("cannot start", { error });
  process.exit(1);
});
const stopEverything = () => void host.stopEverything().then(() => process.exit(0));

// The end of this process would cut every game's health stream, which is worse than any one fault.
process.on("uncaughtException", (error) =>
  log.error("carrying on after a fault", { error, stack: error.stack }),
);
process.stderr.on("error", () => {});
process.on("SIGTERM", () => void host.flush(FLUSH_TIMEOUT_MS).then(() => process.exit(0)));
process.on(STOP_EVERYTHING, stopEverything);
let folderSeenAt = performance.now();
setInterval(() => {
  if (!statSync(folder.root, { throwIfNoEntry: false })) {
    // Without its folder nothing could ever find these games again.
    if (performance.now() - folderSeenAt > FOLDER_GONE_MS) stopEverything();
    return;
  }
  folderSeenAt = performance.now();
  link.refresh();
  host.boundLogs();
  boundLog(hostLog(folder));
}, LOG_CHECK_INTERVAL_MS);
await started;
