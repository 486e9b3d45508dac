// What Linux tells of processes.
import { readdirSync, readFileSync } from "node:fs";

function environmentOf(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
  } catch {
    // It has ended, or is another user's.
    return [];
  }
}

/** `variable` is `NAME=value`. */
export function pidsWithVariable(variable: string): number[] {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return pids.filter((pid) => environmentOf(pid).includes(variable));
}

/** What the machine would get back if the process ended. */
export function privateBytes(pid: number): number {
  const sizes = readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").matchAll(/^Private_\w+: +(\d+) kB$/gm);
  return [...sizes].reduce((sum, [, kibibytes]) => sum + Number(kibibytes) * 1024, 0);
}
