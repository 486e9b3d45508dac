// Process ids are reused, so a process is known by its id together with when it started, and in which boot.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { sleep, systemClock } from "../support/clock.ts";

/** `PID-START-BOOT`: it names one process, ever. */
export type ProcessId = string;

export interface ProcessEntry {
  id: ProcessId;
  pid: number;
  group: number;
}

/** Zombies are left out: they have ended, whether or not anybody collects them. */
export interface ProcessTable {
  bootId(): string;
  find(pid: number): ProcessEntry | undefined;
  all(): ProcessEntry[];
  /** Whether the process started with `NAME=value` in its environment. False where that cannot be told. */
  inherited(pid: number, variable: string): boolean;
}

function readProc(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch (error) {
    // Anything else, such as having no descriptor left, must not pass for the process having ended.
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(errorCode(error))) return undefined;
    throw error;
  }
}

export function procTable(): ProcessTable {
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
  const find = (pid: number) => {
    const stat = readProc(pid, "stat");
    // The fields after the command's name, which may itself hold spaces and brackets. See proc_pid_stat(5).
    const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!fields || fields[0] === "Z" || fields[0] === "X") return undefined;
    return { id: `${pid}-${fields[19]}-${boot}`, pid, group: Number(fields[2]) };
  };
  return {
    bootId: () => boot,
    find,
    all: () => readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && find(Number(name))) || []),
    inherited: (pid, variable) => readProc(pid, "environ")?.split("\0").includes(variable) ?? false,
  };
}

function output(command: string, ...args: string[]): string {
  const env = { PATH: "/bin:/usr/bin:/sbin:/usr/sbin", LC_ALL: "C", TZ: "UTC" };
  const { stdout, error } = spawnSync(command, args, { env, encoding: "utf8" });
  if (error) throw error;
  return stdout.trim();
}

/** For systems without `/proc`, such as macOS. Its start times are dates, so they need no boot id. */
export function psTable(): ProcessTable {
  const list = (...which: string[]) =>
    output("ps", "-o", "pid=,pgid=,stat=,lstart=", ...which)
      .split("\n")
      .flatMap((line) => {
        const [pid, group, state, ...started] = line.trim().split(/\s+/);
        if (!state || state.startsWith("Z")) return [];
        const id = `${pid}-${Date.parse(`${started.join(" ")} UTC`)}`;
        return { id, pid: Number(pid), group: Number(group) };
      });
  return {
    bootId: () => output("sysctl", "-n", "kern.bootsessionuuid"),
    find: (pid) => list("-p", String(pid))[0],
    all: () => list("-A"),
    inherited: () => false,
  };
}

export const processes = process.platform === "linux" ? procTable() : psTable();

export function pidOf(id: ProcessId): number {
  return Number.parseInt(id, 10);
}

export function isRunning(id: ProcessId): boolean {
  return processes.find(pidOf(id))?.id === id;
}

/** Whether the signal had anybody to reach. A negative `pid` is a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) === "ESRCH" || errorCode(error) === "EPERM") return false;
    throw error;
  }
}

/** For a process that is not our child, whose end can only be polled for. */
export async function untilEnded(id: ProcessId, intervalMs: number, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && isRunning(id)) await sleep(systemClock, intervalMs, signal);
}

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? "";
}
