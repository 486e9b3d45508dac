import { existsSync } from "node:fs";
import { type DataFolder, dataFolder } from "../../local/data-folder.ts";
import { stopHost } from "../../local/host/supervisor.ts";
import { rollCall } from "../../local/roll-call.ts";
import { lockHolder } from "../../local/process-lock.ts";
import { untilEnded, pidOf, sendSignal } from "../../local/process-table.ts";
import { journalLock, openJournal } from "../../local/store/journal.ts";
import { LocalStore } from "../../local/store/local-store.ts";
import type { Store } from "../../control/store.ts";
import { DEFAULT_SETTINGS } from "../../resources/settings.ts";
import { isInUse } from "../../resources/states.ts";
import { createLog } from "../../support/log.ts";
import { confirm } from "../confirm.ts";
import { connect } from "../session.ts";
import { plural, readableLog, tell } from "../terminal.ts";

const EXIT_POLL_MS = 25;
const PLANE_STOP_MS = 10_000;

export async function down({ dataDir, force }: { dataDir?: string; force?: boolean }): Promise<void> {
  const folder = dataFolder(dataDir);
  if (!existsSync(folder.store)) return tell(`Nothing is running on ${folder.root}.`);
  const plane = lockHolder(journalLock(folder.store));
  let agreed = force ? Infinity : 0;
  if (plane) {
    if (!force)
      agreed = await askAboutMatches((await connect({ dataDir: folder.root })).store, folder, agreed);
    sendSignal(pidOf(plane), "SIGTERM");
    await untilEnded(plane, EXIT_POLL_MS, AbortSignal.timeout(PLANE_STOP_MS));
    if (lockHolder(journalLock(folder.store)) === plane) sendSignal(pidOf(plane), "SIGKILL");
    await untilEnded(plane, EXIT_POLL_MS);
  }
  // Holding the store keeps a new control plane out, and shows a match that began at the last moment.
  const journal = openJournal(folder.store);
  try {
    if (!force)
      await askAboutMatches(new LocalStore({ settings: DEFAULT_SETTINGS, journal }), folder, agreed);
    await stopHost(folder, createLog("warn", readableLog));
  } finally {
    await journal.close();
  }
  tell("Everything is stopped.");
}

/** Gives the number of matches that the user has agreed to end. */
async function askAboutMatches(store: Store, folder: DataFolder, agreed: number): Promise<number> {
  const matches = (await rollCall(store, folder)).running.filter(isInUse).length;
  if (matches > agreed)
    await confirm(`This ends ${plural(matches, "match", "matches")} in play.`, "Stop everything?");
  return matches;
}
