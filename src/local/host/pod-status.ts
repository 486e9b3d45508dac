// A Pod's status as a kubelet would report it.
import type { Container, ContainerState, ContainerStatus, Pod } from "../../resources/core.ts";
import type { Condition } from "../../resources/meta.ts";
import { timestamp } from "../../support/clock.ts";
import { POD_IP } from "./launch.ts";
import { isDone, isRunning, type Member, membersOf, outcomeOf, type Run } from "./pod-plan.ts";
import type { PodRecord } from "./pod-record.ts";

type PodStatus = NonNullable<Pod["status"]>;

function stateOf({ startedAt, exit }: Run): ContainerState {
  if (!exit) return { running: { startedAt: timestamp(startedAt) } };
  const { at, ...how } = exit;
  return { terminated: { ...how, startedAt: timestamp(startedAt), finishedAt: timestamp(at) } };
}

function memberStatus(member: Member, willRestart: boolean): ContainerStatus {
  const { container, history, role } = member;
  const { name } = container;
  if (!history)
    return { name, ready: false, restartCount: 0, state: { waiting: { reason: "PodInitializing" } } };
  const { latest, previous, restartCount } = history;
  const ready = role === "init" ? latest.exit?.exitCode === 0 : isRunning(member);
  const known = { name, containerID: latest.containerId, ready, restartCount };
  return latest.exit && willRestart
    ? { ...known, state: { waiting: { reason: "CrashLoopBackOff" } }, lastState: stateOf(latest) }
    : { ...known, state: stateOf(latest), lastState: previous && stateOf(previous) };
}

/** The host serves the SDK for as long as anything in the Pod runs. */
function sdkStatus({ name }: Container, startedAt: string, isOver: boolean): ContainerStatus {
  const state = isOver ? { terminated: { exitCode: 0, reason: "Completed" } } : { running: { startedAt } };
  return { name, ready: !isOver, restartCount: 0, state };
}

function withConditions(known: Condition[], holds: Record<string, boolean>, now: number): Condition[] {
  const ours = Object.entries(holds).map(([type, isTrue]): Condition => {
    const status = isTrue ? "True" : "False";
    const unchanged = known.find((each) => each.type === type && each.status === status);
    return unchanged ?? { type, status, lastTransitionTime: timestamp(now) };
  });
  return [...known.filter(({ type }) => !Object.hasOwn(holds, type)), ...ours];
}

/** `reported` is the stored status, whose other conditions and transition times are kept. */
export function podStatus(record: PodRecord, reported: PodStatus | undefined, now: number): PodStatus {
  const { spec } = record.pod;
  const members = membersOf(spec, record.histories);
  const main = members.filter(({ role }) => role === "main");
  const outcome = record.failure ? "Failed" : outcomeOf(spec, members);
  const isOver = outcome !== undefined && !members.some(isRunning);
  const isInitialized = main.some(({ history }) => history);
  const isReady = members.every((member) => member.role === "init" || isRunning(member));
  const startTime = timestamp(record.startedAt);

  const statusOf = (container: Container) => {
    const member = members.find((each) => each.container === container);
    return member
      ? memberStatus(member, !outcome && !isDone(member, spec))
      : sdkStatus(container, startTime, isOver);
  };
  const conditions = { Initialized: isInitialized, ContainersReady: isReady, Ready: isReady };
  return {
    ...reported,
    ...record.failure,
    phase: outcome ?? (isInitialized ? "Running" : "Pending"),
    startTime,
    hostIP: POD_IP,
    podIP: POD_IP,
    podIPs: [{ ip: POD_IP }],
    conditions: withConditions(reported?.conditions ?? [], conditions, now),
    initContainerStatuses: spec.initContainers?.map(statusOf),
    containerStatuses: spec.containers.map(statusOf),
  };
}
