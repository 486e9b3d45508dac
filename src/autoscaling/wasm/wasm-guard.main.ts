// A sandbox's main thread. The module runs in a worker, which leaves this one free to watch over it.
import { constants, getPriority, setPriority } from "node:os";
import { Worker } from "node:worker_threads";
import { programPath } from "../../support/programs.ts";
import { MIB, PROCESS_BYTES_MAX } from "./limits.ts";
import type { Reply, Request } from "./messages.ts";

const WATCH_INTERVAL_MS = 10;

/** `process.exit` would wait for a worker that may be deep in a long instruction. */
const die = () => process.kill(process.pid, "SIGKILL");
const crash = (text: string) => process.send?.({ outcome: "crashed", text } satisfies Reply, die);

function checkMemory(): void {
  if (process.memoryUsage.rss() > PROCESS_BYTES_MAX) crash(`used more than ${PROCESS_BYTES_MAX / MIB} MiB`);
}

// A module that spins must not take the processor from the controllers or from games.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

let watch: NodeJS.Timeout | undefined;
const worker = new Worker(programPath("wasm-runner"), { execArgv: [] })
  .on("error", (error) => crash(`crashed: ${error.message}`))
  .on("message", (reply: Reply) => {
    clearInterval(watch);
    checkMemory();
    process.send?.(reply);
  });

process.on("message", (request: Request) => {
  watch = setInterval(checkMemory, WATCH_INTERVAL_MS);
  worker.postMessage(request);
});
// The controller has gone, and its time limit with it.
process.on("disconnect", die);
if (!process.connected) die();
