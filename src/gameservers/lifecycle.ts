// The next step in one GameServer's life, from what is observed of it.
import { type Note, normal, warning } from "../control/events.ts";
import type { Node, Pod } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { isDeleting, withMetadata, withoutAnnotations } from "../resources/meta.ts";
import { Annotation, FINALIZER, LEGACY_FINALIZER } from "../resources/names.ts";
import type { Settings } from "../resources/settings.ts";
import { ended, isBeforeReady, isInUse, isLive, withStatus } from "../resources/states.ts";
import { timestamp } from "../support/clock.ts";
import { placedForDevelopment, placedOn, withPodAddresses } from "./placement.ts";
import {
  type Ending,
  endingOf,
  gameStatusIn,
  lostPod,
  obstacleOf,
  restartsContainers,
  schedulingRefusal,
} from "./pod-health.ts";

/** A Pod that is not in the cache may be late, so it counts as gone only once that has been seen or checked. */
export type PodSighting = { kind: "present"; pod: Pod } | { kind: "unseen" } | { kind: "gone"; last?: Pod };

export interface ServerView {
  server: GameServer;
  sighting: PodSighting;
  /** The Pod's node. */
  node: Node | undefined;
  settings: Settings;
  now: number;
}

export type Step =
  | { kind: "none" | "assign-ports" | "create-pod" | "look-for-pod" | "delete" }
  | { kind: "delete-pod"; pod: Pod }
  | { kind: "mark-pod"; pod: Pod; readyContainerId: string }
  | { kind: "update-soon"; next: GameServer }
  | { kind: "update"; next: GameServer; source?: string; note?: Note };

const NONE: Step = { kind: "none" };
const OUR_FINALIZERS = [FINALIZER, LEGACY_FINALIZER];

export function nextStep(view: ServerView): Step {
  const { server, sighting } = view;
  const { state } = server.status;
  const devAddress = server.metadata.annotations?.[Annotation.devAddress];
  if (isDeleting(server)) return stepOut(server, sighting);
  if (state === "Shutdown") return { kind: "delete" };
  if (!isLive(server)) return NONE;
  if (devAddress !== undefined) return stepInDevelopment(server, devAddress);
  if (sighting.kind === "present") return stepWithPod(view, sighting.pod);
  const mayLackPod = state === "PortAllocation" || state === "Creating";
  if (mayLackPod && !(sighting.kind === "gone" && sighting.last)) {
    const needsPorts =
      state === "PortAllocation" || server.spec.ports?.some(({ protocol }) => protocol === "TCPUDP");
    return { kind: needsPorts ? "assign-ports" : "create-pod" };
  }
  if (sighting.kind === "unseen") return { kind: "look-for-pod" };
  const ending = sighting.last && endingOf(server, sighting.last, view.settings);
  return end(server, ending ?? lostPod(sighting.last), "missing-pod-controller");
}

/** The finalizer keeps a server, and so its ports, until its Pod is gone. */
function stepOut(server: GameServer, sighting: PodSighting): Step {
  const { finalizers = [] } = server.metadata;
  if (sighting.kind === "present")
    return isDeleting(sighting.pod) ? NONE : { kind: "delete-pod", pod: sighting.pod };
  if (!finalizers.some((name) => OUR_FINALIZERS.includes(name))) return NONE;
  if (sighting.kind === "unseen") return { kind: "look-for-pod" };
  const metadata = {
    ...server.metadata,
    finalizers: finalizers.filter((name) => !OUR_FINALIZERS.includes(name)),
  };
  return { kind: "update", next: { ...server, metadata } };
}

function stepInDevelopment(server: GameServer, address: string): Step {
  if (!isBeforeReady(server)) return NONE;
  const next = withStatus(placedForDevelopment(server, address), { state: "Ready" });
  return { kind: "update", next, note: normal("Ready", "The development server is Ready") };
}

function end(server: GameServer, { state, cause, details }: Ending, source: string): Step {
  const next = ended(withoutAnnotations(server, Annotation.waitingFor), state, cause, details);
  return state === "Shutdown"
    ? { kind: "update", next, source: "succeeded-controller", note: normal(state, `${cause}: ${details}`) }
    : { kind: "update", next, source, note: warning(state, `${cause}: ${details}`) };
}

function stepWithPod({ server, node, settings, now }: ServerView, pod: Pod): Step {
  const ending = endingOf(server, pod, settings);
  if (ending) return end(server, ending, "health-controller");
  const move = node && !isDeleting(node) && !isDeleting(pod) ? moveOf(server, pod, node) : undefined;
  // No Pod changes its node, so this one came from a stale create after the game's own was lost.
  if (move && isInUse(server) && server.status.nodeName !== pod.spec.nodeName)
    return end(server, lostPod(undefined), "missing-pod-controller");
  // A match outlives a change of address. A Ready server may have announced its old address, so it is replaced.
  if (move && server.status.state === "Ready") {
    return end(server, { state: "Unhealthy", cause: "Moved", details: move }, "migration-controller");
  }

  let next = node && (move || !server.status.address) ? placedOn(server, pod, node) : server;
  next = withGameStart(withObstacle(next, pod, node), pod, now);
  next = withPodEnding(next, pod);
  const mayWait = next === server && server.status.state === "Scheduled";
  next = withPodAddresses(next, pod);
  // A game that starts quickly stores its Pod's addresses along with Ready, which saves this write.
  if (mayWait && next !== server) return { kind: "update-soon", next };

  const game = gameStatusIn(pod, server);
  const isReadyContainerUnknown =
    server.status.state === "RequestReady" ||
    (!isBeforeReady(server) && !server.metadata.annotations?.[Annotation.readyContainerId]);
  if (restartsContainers(pod) && isReadyContainerUnknown) {
    const id = game?.state?.running && game.containerID;
    if (!id) return update(server, next, move);
    // Marking the Pod first, under its version, proves that this container is not one that has since crashed.
    if (pod.metadata.annotations?.[Annotation.readyContainerId] !== id) {
      return { kind: "mark-pod", pod, readyContainerId: id };
    }
    next = withMetadata(next, { annotations: { [Annotation.readyContainerId]: id } });
  }
  return update(server, advanced(next, pod), move);
}

function update(server: GameServer, next: GameServer, move: string | undefined): Step {
  if (next === server) return NONE;
  const { state, address, nodeName } = next.status;
  if (move) return { kind: "update", next, source: "migration-controller", note: warning(state, move) };
  if (state === server.status.state || state === "Starting") return { kind: "update", next };
  const message = state === "Ready" ? "The game is Ready" : `Placed on ${nodeName}, at ${address}`;
  return { kind: "update", next, note: normal(state, message) };
}

/** Starting is written only for a Pod that has to wait, which saves every other server a write. */
function advanced(server: GameServer, pod: Pod): GameServer {
  const { state, address } = server.status;
  if (state === "RequestReady") return address ? withStatus(server, { state: "Ready" }) : server;
  if (state !== "PortAllocation" && state !== "Creating" && state !== "Starting") return server;
  if (address) return withStatus(server, { state: "Scheduled" });
  const waits = schedulingRefusal(pod) ?? server.metadata.annotations?.[Annotation.waitingFor];
  return waits && state !== "Starting" ? withStatus(server, { state: "Starting" }) : server;
}

function moveOf({ status: { address, nodeName } }: GameServer, pod: Pod, node: Node): string | undefined {
  if (!address) return undefined;
  if (nodeName !== pod.spec.nodeName) return `the Pod is on ${pod.spec.nodeName}, no longer on ${nodeName}`;
  const isKept = node.status?.addresses?.some((known) => known.address === address);
  return isKept || !node.status?.addresses?.length
    ? undefined
    : `${nodeName} no longer has the address ${address}`;
}

function withObstacle(server: GameServer, pod: Pod, node: Node | undefined): GameServer {
  const noAddress =
    node && !server.status.address ? `NoAddress: node ${node.metadata.name} has none` : undefined;
  const obstacle = isBeforeReady(server) ? (noAddress ?? obstacleOf(pod)) : undefined;
  if (!obstacle) return withoutAnnotations(server, Annotation.waitingFor);
  // The details change with every node that comes and goes, and a write for each would be a storm.
  const reasonOf = (text = "") => text.split(":", 1)[0];
  if (reasonOf(server.metadata.annotations?.[Annotation.waitingFor]) === reasonOf(obstacle)) return server;
  return withMetadata(server, { annotations: { [Annotation.waitingFor]: obstacle } });
}

function withPodEnding(server: GameServer, pod: Pod): GameServer {
  if (!isDeleting(pod) || server.metadata.annotations?.[Annotation.podEnding]) return server;
  return withMetadata(server, { annotations: { [Annotation.podEnding]: "true" } });
}

/** A game's own liveness probe displaces the one that tells the SDK server when to start counting pings. */
function withGameStart(server: GameServer, pod: Pod, now: number): GameServer {
  const { container, health, template } = server.spec;
  const hasOwnProbe = template.spec.containers.some(
    ({ name, livenessProbe }) => name === container && livenessProbe,
  );
  if (!hasOwnProbe || health?.disabled || server.metadata.annotations?.[Annotation.gameStarted])
    return server;
  const running = gameStatusIn(pod, server)?.state?.running;
  return running
    ? withMetadata(server, { annotations: { [Annotation.gameStarted]: running.startedAt ?? timestamp(now) } })
    : server;
}
