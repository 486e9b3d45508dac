// A kubelet's rules for one Pod: which containers to start or stop next, and when the Pod is over.
import type { Container, PodSpec } from "../../resources/core.ts";
import { SIDECAR_CONTAINER } from "../../resources/names.ts";
import { backoffMs } from "../../support/clock.ts";
import { own } from "../../support/json.ts";
import type { Exit } from "./runner.ts";

export interface Run {
  /** Absent if the container could not be started. */
  containerId?: string;
  startedAt: number;
  exit?: Exit & { at: number };
}

/** What is known of a container that has been started at least once. */
export interface History {
  latest: Run;
  previous?: Run;
  restartCount: number;
  /** Restarts since it last ran steadily. */
  streak: number;
}

/** By container name. */
export type Histories = Readonly<Record<string, History>>;

export type Plan =
  | { kind: "run"; start: Container[]; revisitAt?: number }
  | { kind: "stop"; containers: Container[] }
  | { kind: "over" };

type Role = "init" | "sidecar" | "main";
export type Member = { container: Container; role: Role; history?: History };

const BACKOFF_FIRST_MS = 1000;
const BACKOFF_MAX_MS = 60_000;
const STEADY_MS = 600_000;

/** The containers that the host runs, in starting order. The SDK server is not one: the host serves it itself. */
export function membersOf({ initContainers = [], containers }: PodSpec, histories: Histories): Member[] {
  const member = (container: Container, role: Role) => ({
    container,
    role,
    history: own(histories, container.name),
  });
  return [
    ...initContainers.map((each) => member(each, each.restartPolicy === "Always" ? "sidecar" : "init")),
    ...containers.map((each) => member(each, "main")),
  ].filter(({ container }) => container.name !== SIDECAR_CONTAINER);
}

export const isRunning = ({ history }: Member) => history !== undefined && !history.latest.exit;
const hasSucceeded = ({ history }: Member) => history?.latest.exit?.exitCode === 0;

/** Whether it has ended and is not to be started again. */
export function isDone(member: Member, { restartPolicy = "Always" }: PodSpec): boolean {
  if (!member.history?.latest.exit || member.role === "sidecar") return false;
  if (restartPolicy === "Never") return true;
  return hasSucceeded(member) && (member.role === "init" || restartPolicy === "OnFailure");
}

/** The Pod's final phase, once its containers have decided it. */
export function outcomeOf(spec: PodSpec, members: Member[]): "Succeeded" | "Failed" | undefined {
  if (members.some((each) => each.role === "init" && isDone(each, spec) && !hasSucceeded(each)))
    return "Failed";
  const main = members.filter(({ role }) => role === "main");
  if (!main.every((each) => isDone(each, spec))) return undefined;
  return main.every(hasSucceeded) ? "Succeeded" : "Failed";
}

function streakAfter({ latest: { startedAt, exit }, streak }: History): number {
  return exit && exit.at - startedAt >= STEADY_MS ? 1 : streak + 1;
}

export function withRun(history: History | undefined, latest: Run): History {
  if (!history) return { latest, restartCount: 0, streak: 0 };
  const restartCount = history.restartCount + 1;
  return { latest, previous: history.latest, restartCount, streak: streakAfter(history) };
}

function dueAt({ history }: Member): number {
  if (!history?.latest.exit) return 0;
  return history.latest.exit.at + backoffMs(streakAfter(history), BACKOFF_FIRST_MS, BACKOFF_MAX_MS);
}

/** Those that may run by now: everything up to the first init container that still holds the rest back. */
function reached(members: Member[]): Member[] {
  const holdsBack = (member: Member, i: number) => {
    if (member.role === "main" || members[i + 1]?.history) return false;
    return member.role === "init" ? !hasSucceeded(member) : !isRunning(member);
  };
  const last = members.findIndex(holdsBack);
  return last < 0 ? members : members.slice(0, last + 1);
}

/** Sidecars outlive the other containers, and stop one at a time, last first. */
function planStop(members: Member[]): Plan {
  const running = members.filter(isRunning);
  if (running.length === 0) return { kind: "over" };
  const others = running.filter(({ role }) => role !== "sidecar");
  const next = others.length > 0 ? others : running.slice(-1);
  return { kind: "stop", containers: next.map(({ container }) => container) };
}

export function planPod(spec: PodSpec, histories: Histories, view: { isEnding: boolean; now: number }): Plan {
  const members = membersOf(spec, histories);
  if (view.isEnding || outcomeOf(spec, members)) return planStop(members);

  const wanted = reached(members).filter((member) => !isRunning(member) && !isDone(member, spec));
  const later = wanted.map(dueAt).filter((at) => at > view.now);
  return {
    kind: "run",
    start: wanted.filter((member) => dueAt(member) <= view.now).map(({ container }) => container),
    revisitAt: later.length > 0 ? Math.min(...later) : undefined,
  };
}
