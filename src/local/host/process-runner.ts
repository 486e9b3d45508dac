// Runs a container as a process group.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync } from "node:fs";
import { constants } from "node:os";
import { type Cancel, systemClock } from "../../support/clock.ts";
import { untilEnded, isRunning, pidOf, processes, type ProcessId, sendSignal } from "../process-table.ts";
import { type Exit, type Launch, type Runner, type RunningContainer, UNKNOWN_EXIT } from "./runner.ts";

const SCHEME = "process://";
/** Inherited by all that a container starts, which proves them ours once their leader is gone. */
const MARKER = "REGATTA_PROCESS_ID";
const ADOPTED_POLL_MS = 250;
const STRAGGLER_POLL_MS = 50;

/**
 * Holds a new process until the host has recorded it, then becomes the command under the same id. If the host
 * dies first, `read` fails and nothing runs. The command is passed as arguments, so the shell never parses it.
 */
const GATE = `read -r ${MARKER} && export ${MARKER} && exec "$@" </dev/null`;

class ProcessGroup implements RunningContainer {
  readonly exited: Promise<Exit>;
  #kill: { at: number; cancel: Cancel } | undefined;
  #isOver = false;

  constructor(
    private readonly leader: ProcessId,
    leaderExit: Promise<Exit>,
    /** The end of our own child is seen at once, before its id could have gone to somebody else's group. */
    private readonly isOurChild: boolean,
  ) {
    this.exited = leaderExit.then(async (exit) => {
      await this.#clearStragglers();
      this.#isOver = true;
      this.#kill?.cancel();
      return exit;
    });
  }

  stop(graceMs: number): void {
    const at = performance.now() + graceMs;
    if (this.#isOver || (this.#kill && this.#kill.at <= at)) return;
    if (this.#kill) this.#kill.cancel();
    else this.#signal("SIGTERM");
    this.#kill = { at, cancel: systemClock.after(graceMs, () => this.#signal("SIGKILL")) };
  }

  /** A container ends with its first process, but during a stop the others keep their grace period. */
  async #clearStragglers(): Promise<void> {
    const allEnded = () => Promise.all(this.#members().map((id) => untilEnded(id, STRAGGLER_POLL_MS)));
    if (this.#kill) await allEnded();
    this.#signal("SIGKILL");
    await allEnded();
  }

  #signal(signal: NodeJS.Signals): void {
    if (isRunning(this.leader) || this.#members().length > 0) sendSignal(-pidOf(this.leader), signal);
  }

  /** The processes left in the group, if it is provably still ours. */
  #members(): ProcessId[] {
    const leaderPid = pidOf(this.leader);
    if (!sendSignal(-leaderPid, 0)) return [];
    const members = processes.all().filter(({ group }) => group === leaderPid);
    const isOurs =
      this.isOurChild || members.some(({ pid }) => processes.inherited(pid, `${MARKER}=${this.leader}`));
    return isOurs ? members.map(({ id }) => id) : [];
  }
}

/** A shell drops variables whose names it could not assign, so those go through env(1). */
function withUnusualVariables({ argv, env }: Launch): string[] {
  const unusual = Object.entries(env).filter(([name]) => !/^[A-Za-z_]\w*$/.test(name));
  return unusual.length > 0
    ? ["/usr/bin/env", "--", ...unusual.map((pair) => pair.join("=")), ...argv]
    : argv;
}

function spawnHeld(launch: Launch): ChildProcess {
  const log = openSync(launch.logPath, "a", 0o600);
  try {
    return spawn("/bin/sh", ["-c", GATE, "regatta", ...withUnusualVariables(launch)], {
      cwd: launch.workingDir,
      env: launch.env,
      detached: true,
      stdio: ["pipe", log, log],
    });
  } finally {
    closeSync(log);
  }
}

function toExit(code: number | null, signalName: NodeJS.Signals | null): Exit {
  if (code !== null) return { exitCode: code, reason: code === 0 ? "Completed" : "Error" };
  const signal = signalName ? constants.signals[signalName] : 0;
  return { exitCode: 128 + signal, signal, reason: "Error" };
}

export const isContainerRunning = (containerId: string) => isRunning(containerId.slice(SCHEME.length));

export const processRunner: Runner = {
  async start(launch, record) {
    if (!existsSync(launch.workingDir)) throw new Error(`workingDir ${launch.workingDir} does not exist`);
    const child = spawnHeld(launch);
    const exit = new Promise<Exit>((resolve) => child.once("exit", (...how) => resolve(toExit(...how))));
    await once(child, "spawn");
    // Writing fails only if the process was killed meanwhile, which its exit reports.
    child.stdin?.on("error", () => {});
    try {
      const leader = processes.find(child.pid ?? 0)?.id;
      if (!leader) throw new Error("the process was killed as it started");
      record(SCHEME + leader);
      child.stdin?.write(`${leader}\n`);
      return new ProcessGroup(leader, exit, true);
    } finally {
      child.stdin?.end();
    }
  },

  async adopt(containerId) {
    const leader = containerId.slice(SCHEME.length);
    const wasRunning = isRunning(leader);
    const exit = untilEnded(leader, ADOPTED_POLL_MS).then(() => UNKNOWN_EXIT);
    const group = new ProcessGroup(leader, exit, false);
    if (wasRunning) return group;
    await group.exited;
    return undefined;
  },
};
