// Each node with what is on it, as drain and compaction see it. The controller and the CLI share this.
import { allowsCompaction } from "../fleets/leaving-nodes.ts";
import { setOf } from "../fleets/members.ts";
import { fleetKeyOf } from "../gameservers/server-indexes.ts";
import type { Node, Pod } from "../resources/core.ts";
import type { Fleet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { keyOf } from "../resources/meta.ts";
import { type Standing, standingOf } from "../resources/node-standing.ts";
import { isInUse, isLeaving } from "../resources/states.ts";
import { addTo, type Amounts, amountsOf, isTiedDown, mayRunOn, requestsOf } from "./footprint.ts";

export interface Tenant {
  server: GameServer;
  /** Allocated or Reserved. */
  isMatch: boolean;
  /** Why compaction may not have it replaced elsewhere. */
  pin?: string;
  requests: Amounts;
  /** Static host ports, which its replacement needs too. */
  fixedPorts: number[];
  mayRunOn: (node: Node) => boolean;
}

export interface NodeSurvey {
  node: Node;
  standing: Standing;
  tenants: Tenant[];
  free: Amounts;
  heldPorts: Set<number>;
}

export interface Inventory {
  nodes: Iterable<Node>;
  servers: Iterable<GameServer>;
  /** Those of games and, for a plan that is to be acted on, all others. */
  pods: Iterable<Pod>;
  fleets: Iterable<Fleet>;
  /** How many numbers the port ranges hold. */
  hostPorts: number;
}

const HOST_PORTS = "regatta/host-ports";

export function surveyNodes({ nodes, servers, pods, fleets, hostPorts }: Inventory): NodeSurvey[] {
  const surveys = new Map<string | undefined, NodeSurvey>();
  for (const node of nodes) {
    const free = { ...amountsOf(node.status?.allocatable), [HOST_PORTS]: hostPorts };
    surveys.set(node.metadata.name, {
      node,
      standing: standingOf(node),
      tenants: [],
      free,
      heldPorts: new Set(),
    });
  }
  const podRequests = new Map<string, Amounts>();
  for (const { metadata, spec, status } of pods) {
    const survey = surveys.get(spec.nodeName);
    if (!survey || status?.phase === "Succeeded" || status?.phase === "Failed") continue;
    const requests = requestsOf(spec);
    podRequests.set(keyOf(metadata), requests);
    addTo(survey.free, requests, -1);
    for (const { ports = [] } of spec.containers)
      for (const { hostPort } of ports) if (hostPort) survey.heldPorts.add(hostPort);
  }
  const fleetsByKey = new Map(Array.from(fleets, (fleet) => [keyOf(fleet.metadata), fleet]));
  for (const server of servers) {
    const survey = surveys.get(server.status.nodeName);
    if (!survey) continue;
    const ports = new Set(server.spec.ports?.flatMap(({ hostPort }) => hostPort ?? []));
    for (const port of ports) survey.heldPorts.add(port);
    addTo(survey.free, { [HOST_PORTS]: ports.size }, -1);
    if (isLeaving(server)) continue;
    const { spec } = server.spec.template;
    survey.tenants.push({
      server,
      isMatch: isInUse(server),
      pin: pinOf(server, fleetsByKey.get(fleetKeyOf(server) ?? "")),
      requests: {
        ...(podRequests.get(keyOf(server.metadata)) ?? requestsOf(spec)),
        [HOST_PORTS]: ports.size,
      },
      fixedPorts:
        server.spec.ports?.flatMap(
          ({ portPolicy, hostPort }) => (portPolicy === "Static" && hostPort) || [],
        ) ?? [],
      mayRunOn: (node) => mayRunOn(spec, node),
    });
  }
  return [...surveys.values()];
}

function pinOf(server: GameServer, fleet: Fleet | undefined): string | undefined {
  if (!fleet || !setOf(server)) return `${server.metadata.name} belongs to no fleet`;
  if (!allowsCompaction(fleet)) return `fleet ${fleet.metadata.name} does not allow compaction`;
  return isTiedDown(server.spec.template.spec)
    ? `fleet ${fleet.metadata.name} has placement rules of its own`
    : undefined;
}
