// The store's folder: a `format` file, a lock, and an LMDB database with one JSON value for each object.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { open, type RootDatabase } from "lmdb";
import type { KubeObject } from "../../resources/meta.ts";
import { parseJson } from "../../support/json.ts";
import { readIfPresent, writePrivate } from "../private-files.ts";
import { takeLock } from "../process-lock.ts";
import { pidOf } from "../process-table.ts";
import type { Journal } from "./ledger.ts";

/** Raise it when an older Regatta would misread the folder, and add a fixture of the new format. */
export const FORMAT = 1;
/** Unlike an object's key, it has no slash. */
const VERSION_KEY = "version";

export interface DiskJournal extends Journal {
  close(): Promise<void>;
}

/** Whoever holds this lock is the folder's control plane. */
export function journalLock(folder: string): string {
  return join(folder, "lock");
}

/** Throws, with nothing changed, if the folder is of a newer format or another process has it open. */
export function openJournal(folder: string): DiskJournal {
  const formatPath = join(folder, "format");
  const isFormatted = checkFormat(formatPath);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const holder = takeLock(journalLock(folder));
  if (holder) throw new Error(`another Regatta (process ${pidOf(holder)}) is already running on ${folder}`);
  if (!isFormatted) writePrivate(formatPath, `${FORMAT}\n`, { durable: true });

  const database = open<string, string>({
    path: join(folder, "objects.mdb"),
    encoding: "string",
    // A commit then resolves only once it is on disk, and a flush that fails, fails its commit.
    overlappingSync: false,
    // The ledger does the grouping.
    eventTurnBatching: false,
  });
  return {
    read: () => read(database),
    write: (entries, version) => write(database, entries, version),
    close: () => database.close(),
  };
}

function checkFormat(path: string): boolean {
  const found = readIfPresent(path)?.trim();
  if (found === undefined) return false;
  if (!/^[1-9]\d*$/.test(found)) throw new Error(`${path} is damaged: it should hold a format's number`);
  if (Number(found) <= FORMAT) return true;
  throw new Error(
    `${path} says format ${found}, and this Regatta reads up to format ${FORMAT}. ` +
      "Run the newer version that wrote it. Nothing was changed.",
  );
}

function read(database: RootDatabase<string, string>) {
  const objects: KubeObject[] = [];
  for (const { key, value } of database.getRange()) {
    if (key !== VERSION_KEY) objects.push(parseJson(value) as KubeObject);
  }
  return { version: Number(database.get(VERSION_KEY) ?? 0), objects };
}

async function write(
  database: RootDatabase<string, string>,
  entries: ReadonlyMap<string, string | undefined>,
  version: number,
): Promise<void> {
  try {
    await database.batch(() => {
      for (const [key, json] of entries) {
        void (json === undefined ? database.remove(key) : database.put(key, json));
      }
      void database.put(VERSION_KEY, String(version));
    });
  } catch (error) {
    // lmdb gives the cause, such as a full disk, as a second promise that rejects.
    await (error as { commitError?: Promise<never> }).commitError;
    throw error;
  }
}
