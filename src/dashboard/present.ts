// From stored objects to what the page shows.
import { setsOfFleet } from "../fleets/sets-of-fleet.ts";
import type { PostMortem } from "../postmortems/record.ts";
import type { FleetAutoscaler } from "../resources/autoscaler.ts";
import type { Fleet, GameServerSet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Annotation, Label } from "../resources/names.ts";
import { isBeforeReady, isInUse, isLeaving, isLive } from "../resources/states.ts";
import { obstacleIn } from "../fleets/conditions.ts";
import type { Counts, DeathView, FleetView, ServerDetail, ServerRow } from "./views.ts";

export function countStates(servers: Iterable<GameServer>): Counts {
  const counts = { allocated: 0, reserved: 0, ready: 0, starting: 0, failed: 0 };
  for (const server of servers) {
    if (isLeaving(server)) continue;
    if (!isLive(server)) counts.failed++;
    else if (isBeforeReady(server)) counts.starting++;
    else counts[server.status.state.toLowerCase() as "ready" | "reserved" | "allocated"]++;
  }
  return counts;
}

interface FleetParts {
  servers: GameServer[];
  sets: GameServerSet[];
  autoscaler: FleetAutoscaler | undefined;
  history: FleetView["history"];
}

export function presentFleet(fleet: Fleet, { servers, sets, autoscaler, history }: FleetParts): FleetView {
  const { metadata, spec, status } = fleet;
  const active = setsOfFleet(fleet, sets).active?.metadata.name;
  const idle = servers.filter((server) => !isInUse(server) && !isLeaving(server));
  const isUpdated = (server: GameServer) => server.metadata.labels?.[Label.set] === active;
  const updated = idle.filter((server) => isUpdated(server) && server.status.state === "Ready").length;
  const total = Math.max(updated, spec.replicas - servers.filter(isInUse).length);
  return {
    namespace: metadata.namespace ?? "",
    name: metadata.name,
    desired: spec.replicas,
    ...countStates(servers),
    history,
    rollout: idle.every(isUpdated) ? undefined : { updated, total },
    obstacle: obstacleIn(status)?.message,
    autoscaler: autoscaler && {
      name: autoscaler.metadata.name,
      desired: autoscaler.status?.desiredReplicas ?? spec.replicas,
      reason: autoscaler.status?.reason ?? autoscaler.spec.policy.type,
    },
  };
}

export function presentRow({ metadata, status }: GameServer): ServerRow {
  const { namespace = "", name, creationTimestamp: createdAt } = metadata;
  const port = status.ports?.[0]?.port;
  const endpoint = status.address && port ? `${status.address}:${port}` : (status.address ?? "");
  return { namespace, name, state: status.state, endpoint, node: status.nodeName ?? "", createdAt };
}

/** `seen`: the changes of state that this dashboard has watched. */
export function presentServer(server: GameServer, seen: ServerDetail["timeline"]): ServerDetail {
  const { metadata, status } = server;
  const allocatedAt = metadata.annotations?.[Annotation.lastAllocated];
  const known =
    allocatedAt && !seen.some(({ text }) => text === "Allocated")
      ? [{ at: allocatedAt, text: "Allocated" }]
      : [];
  return {
    ...presentRow(server),
    labels: Object.entries(metadata.labels ?? {}),
    tallies: [
      ...Object.entries(status.counters ?? {}).map(([name, { count, capacity }]) => ({
        name,
        count: String(count),
        capacity: String(capacity),
      })),
      ...Object.entries(status.lists ?? {}).map(([name, { values, capacity }]) => ({
        name,
        count: String(values.length),
        capacity: String(capacity),
      })),
    ],
    timeline: [{ at: metadata.creationTimestamp, text: "Created" }, ...known, ...seen],
    waitingFor: metadata.annotations?.[Annotation.endCause] ?? metadata.annotations?.[Annotation.waitingFor],
  };
}

export function presentDeath(
  namespace: string,
  { name, uid, cause, details, lastState, isFailure, endedAt }: PostMortem,
): DeathView {
  return { namespace, name, uid, cause, details, wasInMatch: lastState === "Allocated", isFailure, endedAt };
}
