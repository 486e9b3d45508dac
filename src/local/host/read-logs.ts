import type { Store } from "../../control/store.ts";
import { hasBeenRestarted, LOG_BYTES, LOG_LINES } from "../../postmortems/last-logs.ts";
import { ignoreNotFound } from "../../resources/api-error.ts";
import type { Pod } from "../../resources/core.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { Pods } from "../../resources/kinds.ts";
import { sleep, systemClock } from "../../support/clock.ts";
import type { ReadLogs } from "../api/logs.ts";
import type { DataFolder } from "../data-folder.ts";
import { badRequest } from "../../resources/refusals.ts";
import { lastLines, LogCursor, logEnding } from "./log-file.ts";
import { PodFiles } from "./pod-record.ts";

const FOLLOW_POLL_MS = 100;

function statusOf(pod: Pod | undefined, container: string) {
  const { containerStatuses = [], initContainerStatuses = [] } = pod?.status ?? {};
  return [...containerStatuses, ...initContainerStatuses].find(({ name }) => name === container);
}

/** Reads the files that the host's games write. */
export function logReader(store: Store, folder: DataFolder): ReadLogs {
  return async function* (pod, { container, follow, previous, tailLines, signal }) {
    const { name, uid } = pod.metadata;
    const run = (statusOf(pod, container)?.restartCount ?? 0) - Number(previous);
    if (run < 0) throw badRequest(`previous terminated container "${container}" in pod "${name}" not found`);
    const cursor = new LogCursor(new PodFiles(folder, uid).logPath(container, run));
    yield tailLines === undefined ? cursor.next() : lastLines(cursor.next(), tailLines);

    for (let isRunning = follow && !previous; isRunning && !signal.aborted;) {
      await sleep(systemClock, FOLLOW_POLL_MS, signal);
      const latest = await store.get(Pods, pod.metadata).catch(ignoreNotFound);
      const status = statusOf(latest, container);
      isRunning =
        latest?.metadata.uid === uid && !status?.state?.terminated && (status?.restartCount ?? 0) === run;
      const bytes = cursor.next();
      if (bytes.length > 0) yield bytes;
    }
  };
}

export function lastLogReader(store: Store, folder: DataFolder) {
  return async ({ metadata, spec: { container = "" } }: GameServer): Promise<string> => {
    const pod = await store.get(Pods, metadata);
    const status = statusOf(pod, container);
    const run = (status?.restartCount ?? 0) - Number(hasBeenRestarted(status));
    const ending = logEnding(new PodFiles(folder, pod.metadata.uid).logPath(container, run), LOG_BYTES);
    return lastLines(Buffer.from(ending), LOG_LINES).toString();
  };
}
