// What one set must create and retire to be at its size.
import type { LoadOf } from "../gameservers/node-load.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Annotation } from "../resources/names.ts";
import type { Standing } from "../resources/node-standing.ts";
import { type EndCause, isBeforeReady } from "../resources/states.ts";
import type { Members } from "./members.ts";

/** A server whose Pod was refused keeps its place this long, so that the refusal can be read. */
export const ERROR_KEPT_MS = 30_000;

/** A node is lightly used with less than this share of the servers of the fullest. */
const LIGHT_SHARE = 0.5;

export interface SetView {
  desired: number;
  members: Members;
  /** The nodes that this set's idle servers must leave. */
  leavingNodes: ReadonlyMap<string, Standing>;
  /** Places that stay empty for now. */
  placesHeld: number;
  startingMax: number;
  now: number;
  scaleDownOrder(servers: Iterable<GameServer>): GameServer[];
}

export interface Retirement {
  server: GameServer;
  /** Absent for a server that has already ended, and keeps its own cause. */
  reason?: { cause: EndCause; details: string };
}

export interface SetPlan {
  create: number;
  retire: Retirement[];
  revisitAt?: number;
}

export function planSet(view: SetView): SetPlan {
  const { desired, members, placesHeld, startingMax, now } = view;
  const broken = [...members.broken.values()];
  const errored = broken.filter((server) => keptUntil(server) > now);
  const displaced = displacedIn(view);
  const staying = members.idle.size + members.inUse.size + errored.length - displaced.length;
  const starting = members.idle.size - members.ready + errored.length;

  const surplus = Math.max(0, staying - desired);
  const leaving = new Set(displaced.map(({ server }) => server));
  const candidates =
    surplus > 0
      ? [...errored, ...view.scaleDownOrder(members.idle.values()).filter((server) => !leaving.has(server))]
      : [];
  const scaledDown = candidates.slice(0, surplus).map((server): Retirement => {
    const reason = { cause: "ScaleDown", details: `its set went down to ${desired}` } as const;
    return server.status.state === "Error" ? { server } : { server, reason };
  });

  // A Ready server leaves its node only once the set has enough without it.
  let spare =
    members.ready +
    members.inUse.size -
    desired -
    scaledDown.filter(({ server }) => server.status.state === "Ready").length;
  const moved = displaced.filter(({ server, isClosed }) => isClosed || isBeforeReady(server) || spare-- > 0);

  return {
    create: Math.max(0, Math.min(desired - staying - placesHeld, startingMax - starting)),
    retire: [
      ...broken.filter((server) => keptUntil(server) <= now).map((server) => ({ server })),
      ...moved,
      ...scaledDown,
    ],
    revisitAt:
      errored.length > 0
        ? errored.reduce((at, server) => Math.min(at, keptUntil(server)), Infinity)
        : undefined,
  };
}

/**
 * How many of the `surplus` places that an autoscaler is about to take away may stay empty until then. For each idle
 * server that keeps a lightly used node in use, one is filled after all: the scale-down then takes that server.
 */
export function placesToHold(
  surplus: number,
  { idleByNode }: Members,
  nodes: string[],
  load: LoadOf,
): number {
  const serversOn = (node: string) => (load(node)?.ready ?? 0) + (load(node)?.allocated ?? 0);
  const fullest = nodes.reduce((most, node) => Math.max(most, serversOn(node)), 0);
  let stragglers = 0;
  for (const [node, idle] of idleByNode) if (serversOn(node) < fullest * LIGHT_SHARE) stragglers += idle.size;
  return Math.max(0, surplus - stragglers);
}

function keptUntil({ status, metadata }: GameServer): number {
  if (status.state !== "Error") return 0;
  return Date.parse(metadata.annotations?.[Annotation.erroredAt] ?? "") + ERROR_KEPT_MS || 0;
}

function displacedIn({ members, leavingNodes }: SetView): (Retirement & { isClosed: boolean })[] {
  return [...leavingNodes].flatMap(([node, standing]) => {
    const reason =
      standing === "compacting"
        ? ({ cause: "Compaction", details: `moved in order to empty node ${node}` } as const)
        : ({ cause: "Drain", details: `node ${node} is being drained` } as const);
    const servers = members.idleByNode.get(node)?.values() ?? [];
    return Array.from(servers, (server) => ({ server, reason, isClosed: standing === "closed" }));
  });
}
