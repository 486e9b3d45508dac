import { setOf } from "../fleets/members.ts";
import { fleetKeyOf } from "../gameservers/server-indexes.ts";
import type { Node } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Annotation } from "../resources/names.ts";
import { type Standing, standingOf } from "../resources/node-standing.ts";
import { isInUse, isLeaving } from "../resources/states.ts";

export interface NodeReport {
  name: string;
  standing: Standing;
  matches: number;
  idle: number;
  /** What keeps a node that is being emptied from being empty. */
  heldBy: string;
}

/** For the CLI and the dashboard. */
export function reportNodes(nodes: Node[], servers: Iterable<GameServer>): NodeReport[] {
  const obstacles = new Map<string | undefined, string>();
  const tenantsOf = new Map<string | undefined, GameServer[]>(
    nodes.map(({ metadata }) => [metadata.name, []]),
  );
  for (const server of servers) {
    const obstacle = server.metadata.annotations?.[Annotation.waitingFor];
    if (obstacle) obstacles.set(fleetKeyOf(server), obstacle);
    if (!isLeaving(server)) tenantsOf.get(server.status.nodeName)?.push(server);
  }
  return nodes.map((node) => {
    const { name } = node.metadata;
    const tenants = tenantsOf.get(name) ?? [];
    const standing = standingOf(node);
    const matches = tenants.filter(isInUse).length;
    const heldBy = standing === "open" ? "" : holdUps(tenants, obstacles).join("; ");
    return { name, standing, matches, idle: tenants.length - matches, heldBy };
  });
}

function holdUps(tenants: GameServer[], obstacles: ReadonlyMap<string | undefined, string>): string[] {
  const counts = new Map<string, number>();
  for (const server of tenants) {
    const obstacle = obstacles.get(fleetKeyOf(server));
    const idle = obstacle ? `whose replacement cannot start (${obstacle})` : "being replaced";
    const why = isInUse(server) ? "in play" : setOf(server) ? idle : "outside any fleet, for you to delete";
    counts.set(why, (counts.get(why) ?? 0) + 1);
  }
  return Array.from(counts, ([why, count]) => `${count} ${why}`);
}
