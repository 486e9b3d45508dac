// Starting and stopping the host process, from outside it.
import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { backoffMs, sleep, systemClock } from "../../support/clock.ts";
import type { Log } from "../../support/log.ts";
import { programPath } from "../../support/programs.ts";
import type { DataFolder } from "../data-folder.ts";
import { lockHolder } from "../process-lock.ts";
import { untilEnded, pidOf, sendSignal } from "../process-table.ts";
import { boundLog } from "./log-file.ts";
import { basicEnvironment, hostLock, hostLog, STOP_EVERYTHING } from "./orders.ts";
import { PodFiles } from "./pod-record.ts";
import { RunningPod } from "./running-pod.ts";

const CHECK_INTERVAL_MS = 250;
const EXIT_POLL_MS = 25;
const RESTART_MAX_MS = 10_000;

/** Keeps a host running until `signal` aborts, and leaves it running then. */
export async function superviseHost(folder: DataFolder, log: Log, signal: AbortSignal): Promise<void> {
  let isChildRunning = false;
  /** Starts that have not been seen to last. */
  let starts = 0;
  for (let isFirst = true; !signal.aborted; isFirst = false) {
    try {
      if (lockHolder(hostLock(folder))) starts = 0;
      else if (!isChildRunning) {
        starts++;
        boundLog(hostLog(folder));
        if (!isFirst) log.warn(`the host process has ended; starting another (its log: ${hostLog(folder)})`);
        const child = startHost(folder).on("error", (error) =>
          log.error("cannot start the host process", { error }),
        );
        isChildRunning = true;
        child.on("close", () => (isChildRunning = false)).unref();
      }
    } catch (error) {
      log.error("cannot start the host process", { error });
    }
    await sleep(systemClock, backoffMs(Math.max(1, starts), CHECK_INTERVAL_MS, RESTART_MAX_MS), signal);
  }
}

function startHost(folder: DataFolder) {
  const output = openSync(hostLog(folder), "a", 0o600);
  try {
    const args = ["--max-semi-space-size=2", programPath("host"), folder.root];
    return spawn(process.execPath, args, {
      cwd: "/",
      env: basicEnvironment(),
      detached: true,
      stdio: ["ignore", output, output],
    });
  } finally {
    closeSync(output);
  }
}

/** Ends every game, each within its grace period, and the host. Call it once no control plane runs. */
export async function stopHost(folder: DataFolder, log: Log): Promise<void> {
  const host = lockHolder(hostLock(folder));
  if (host) {
    sendSignal(pidOf(host), STOP_EVERYTHING);
    await untilEnded(host, EXIT_POLL_MS);
  }
  // A host that died earlier has left its games behind.
  await Promise.all(
    PodFiles.all(folder).map(async (files) => {
      const record = files.read();
      if (record) {
        const pod = new RunningPod({ clock: systemClock, log, onChange: () => {} }, files, record);
        await pod.adopt();
        await pod.end();
        await pod.over;
      }
      files.remove();
    }),
  );
}
