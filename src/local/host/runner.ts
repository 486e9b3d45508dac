import type { Container } from "../../resources/core.ts";

/** One run of a container, with every reference in it already resolved. */
export interface Launch {
  container: Container;
  /** The program, then its arguments. */
  argv: string[];
  env: Record<string, string>;
  workingDir: string;
  /** Output is appended here by the container itself, so that it needs no host to keep running. */
  logPath: string;
}

export interface Exit {
  /** 128 plus the signal's number, if a signal ended it. */
  exitCode: number;
  signal?: number;
  reason: "Completed" | "Error" | "OOMKilled" | "StartError" | "ContainerStatusUnknown";
  message?: string;
}

export interface RunningContainer {
  /** Resolves once nothing of the container is left. */
  readonly exited: Promise<Exit>;
  /** Asks it to stop, and forces it after the grace period. A further call can only bring that forward. */
  stop(graceMs: number): void;
}

/** A way to run one Pod's containers. */
export interface Runner {
  /** The container runs only if `record` returns, so there is never one that a later host would not know of. */
  start(launch: Launch, record: (containerId: string) => void): Promise<RunningContainer>;
  /** Takes over a container that an earlier host started. If it has ended, clears what it left behind. */
  adopt(containerId: string): Promise<RunningContainer | undefined>;
  /** Called once nothing of the Pod runs any more. */
  clearUp?(): Promise<void>;
}

/** Only a process's parent learns how it ended. The code and the reason are a kubelet's for the same case. */
export const UNKNOWN_EXIT: Exit = {
  exitCode: 137,
  reason: "ContainerStatusUnknown",
  message: "the process has ended; its exit code was lost with the host process that started it",
};
