// What a Pod's status says about its game. The rules follow the Pod's own shape, not today's gates.
import type { ContainerState, ContainerStatus, Pod } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { isDeleting } from "../resources/meta.ts";
import { Annotation, SIDECAR_CONTAINER } from "../resources/names.ts";
import type { Settings } from "../resources/settings.ts";
import { type EndCause, isBeforeReady, isInUse } from "../resources/states.ts";

export interface Ending {
  state: "Shutdown" | "Unhealthy";
  cause: EndCause;
  details: string;
}

type Exit = NonNullable<ContainerState["terminated"]>;

/** A container waits for these on any ordinary start. */
const ROUTINE_WAITS = new Set<string | undefined>([undefined, "ContainerCreating", "PodInitializing"]);
const DETAILS_LENGTH_MAX = 400;

const unhealthy = (cause: EndCause, details: string): Ending => ({ state: "Unhealthy", cause, details });
const hasNativeSidecar = ({ spec }: Pod) =>
  spec.initContainers?.some(({ name }) => name === SIDECAR_CONTAINER);

export function gameStatusIn({ status }: Pod, { spec }: GameServer): ContainerStatus | undefined {
  return status?.containerStatuses?.find(({ name }) => name === spec.container);
}

/** Where containers restart, only the one that became Ready may be taken for the game. */
export function restartsContainers(pod: Pod): boolean {
  return pod.spec.restartPolicy !== "Never";
}

export function lostPod(pod: Pod | undefined): Ending {
  const { reason, message, conditions } = pod?.status ?? {};
  const disruption = conditions?.find(({ type, status }) => type === "DisruptionTarget" && status === "True");
  if (reason === "Evicted" || disruption) {
    return unhealthy(
      "Evicted",
      (message ?? disruption?.message ?? "the Pod was evicted").slice(0, DETAILS_LENGTH_MAX),
    );
  }
  return unhealthy("PodLost", "the Pod was deleted");
}

/** Why the server is over, if it is. */
export function endingOf(server: GameServer, pod: Pod, { platform }: Settings): Ending | undefined {
  const ending = exitOfGame(server, pod) ?? endOfPod(pod);
  // A match may use its grace period, but nobody may be sent to a Pod that is going.
  if (isDeleting(pod) && (ending || !isInUse(server))) return lostPod(pod);
  if (ending) return lostPod(pod).cause === "Evicted" ? lostPod(pod) : ending;
  const refusal = schedulingRefusal(pod);
  const givesUp = !hasNativeSidecar(pod) && platform === "generic" && refusal?.includes("free ports");
  return givesUp ? unhealthy("Unschedulable", refusal ?? "") : undefined;
}

function exitOfGame(server: GameServer, pod: Pod): Ending | undefined {
  const game = gameStatusIn(pod, server);
  const exit = game?.state?.terminated;
  const { restartPolicy } = pod.spec;
  if (exit && (restartPolicy === "Never" || (restartPolicy === "OnFailure" && exit.exitCode === 0))) {
    return exited(exit, exit.exitCode === 0 && hasNativeSidecar(pod) ? "Shutdown" : "Unhealthy");
  }
  const readyId = server.metadata.annotations?.[Annotation.readyContainerId];
  if (!game || !readyId || isBeforeReady(server)) return undefined;
  const lastExit =
    exit ?? (game.state?.running && game.containerID === readyId ? undefined : game.lastState?.terminated);
  return lastExit && exited(lastExit, "Unhealthy");
}

function exited({ exitCode, signal, reason, message }: Exit, state: Ending["state"]): Ending {
  if (reason === "OOMKilled") return unhealthy("OutOfMemory", "the game went over its memory limit");
  if (reason === "StartError")
    return unhealthy("Exited", `could not start: ${message?.slice(0, DETAILS_LENGTH_MAX)}`);
  return { state, cause: "Exited", details: `exit code ${exitCode}${signal ? ` (signal ${signal})` : ""}` };
}

function endOfPod(pod: Pod): Ending | undefined {
  const { phase, reason, message, initContainerStatuses } = pod.status ?? {};
  if (phase === "Succeeded") return exited({ exitCode: 0 }, hasNativeSidecar(pod) ? "Shutdown" : "Unhealthy");
  if (phase !== "Failed" && reason !== "Evicted") return undefined;
  const init = initContainerStatuses?.find(
    ({ name, state }) => name !== SIDECAR_CONTAINER && state?.terminated?.exitCode,
  );
  if (init && !reason)
    return unhealthy("Exited", `init container ${init.name}: exit code ${init.state?.terminated?.exitCode}`);
  return unhealthy("PodLost", (message ?? reason ?? "the Pod failed").slice(0, DETAILS_LENGTH_MAX));
}

export function schedulingRefusal({ spec, status }: Pod): string | undefined {
  const condition = status?.conditions?.find(({ type }) => type === "PodScheduled");
  if (spec.nodeName || condition?.status !== "False") return undefined;
  return (condition.message ?? condition.reason ?? "no node takes the Pod").slice(0, DETAILS_LENGTH_MAX);
}

/** What keeps a Pod from starting, as `Reason: details`. */
export function obstacleOf(pod: Pod): string | undefined {
  const refusal = schedulingRefusal(pod);
  if (refusal) return `Unschedulable: ${refusal}`;
  const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const stuck = [...initContainerStatuses, ...containerStatuses].find(
    ({ state }) => !ROUTINE_WAITS.has(state?.waiting?.reason),
  );
  const { reason, message = "" } = stuck?.state?.waiting ?? {};
  return stuck && `${reason}: container ${stuck.name}: ${message.slice(0, DETAILS_LENGTH_MAX)}`;
}
