// A lock that says who holds it, and that a crash cannot leave held.
//
// It is a folder of numbered symbolic links, each pointing at a `ProcessId`; the highest number counts. Making
// a link is atomic and fails if the name is taken, so of those who find the holder dead, only one succeeds it.
import { mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { errorCode, isRunning, processes, type ProcessId } from "./process-table.ts";

function turns(dir: string): number[] {
  return readdirSync(dir).map(Number).filter(Number.isInteger);
}

function latest(dir: string): { turn: number; holder?: ProcessId } {
  try {
    const turn = Math.max(0, ...turns(dir));
    const holder = turn > 0 ? readlinkSync(join(dir, String(turn))) : undefined;
    return holder && isRunning(holder) ? { turn, holder } : { turn };
  } catch (error) {
    if (errorCode(error) === "ENOENT") return { turn: 0 };
    throw error;
  }
}

/** The running process that holds the lock. */
export function lockHolder(dir: string): ProcessId | undefined {
  return latest(dir).holder;
}

/** Takes the lock for the rest of this process's life. If another process has it, returns that one instead. */
export function takeLock(dir: string): ProcessId | undefined {
  const self = processes.find(process.pid)?.id;
  if (!self) throw new Error("this process cannot be found in the process table");
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  for (;;) {
    const { turn, holder } = latest(dir);
    if (holder === self) {
      for (const old of turns(dir)) if (old < turn) rmSync(join(dir, String(old)), { force: true });
      return undefined;
    }
    if (holder) return holder;
    try {
      symlinkSync(self, join(dir, String(turn + 1)));
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}
