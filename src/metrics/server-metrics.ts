import type { Listener } from "../control/cache.ts";
import { causeOf } from "../postmortems/record.ts";
import type { Node } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { keyOf, type Ref } from "../resources/meta.ts";
import { Label } from "../resources/names.ts";
import { standingOf } from "../resources/node-standing.ts";
import { END_CAUSES, isLive, type State, STATES } from "../resources/states.ts";
import type { Clock } from "../support/clock.ts";
import type { OBJECT_METRICS } from "./definitions.ts";
import { NONE, type Recorders } from "./instruments.ts";

export type ObjectRecorders = Recorders<typeof OBJECT_METRICS>;

const CAUSES = [...new Set([...END_CAUSES, "Deleted", "Unknown"])];

const fleetLabels = ({ name, namespace = "" }: Ref) => ({ fleet_name: name, namespace });
const fleetOf = ({ metadata }: GameServer): Ref => ({
  namespace: metadata.namespace,
  name: metadata.labels?.[Label.fleet] || NONE,
});

/** Counts what happens to servers from now on. */
export function transitionCounter(record: ObjectRecorders, clock: Clock): Listener<GameServer> {
  /** By uid. A server that was here before us has no entry until it first changes state. */
  const enteredAt = new Map<string, number>();

  return (before, after) => {
    if (before && isLive(before) && !(after && isLive(after))) {
      const in_match = String(before.status.state === "Allocated");
      record.serversEnded({ cause: causeOf(after), in_match, ...fleetLabels(fleetOf(before)) }, 1);
    }
    if (before && !after) enteredAt.delete(before.metadata.uid);
    if (!after) return;

    const fleet = fleetLabels(fleetOf(after));
    const [was, is] = [before?.status.state, after.status.state];
    if (was === is) return;
    if (is === "Allocated") record.serversAllocated(fleet, 1);
    record.statesEntered({ type: is, ...fleet }, 1);
    const since = enteredAt.get(after.metadata.uid);
    if (was && since !== undefined)
      record.stateDuration({ type: was, ...fleet }, (clock.now() - since) / 1000);
    enteredAt.set(after.metadata.uid, clock.now());
  };
}

/** Prometheus sees no increase in a series' first sample, so each of a Fleet's counters starts at zero. */
export function startCounters(record: ObjectRecorders, fleet: Ref): void {
  const labels = fleetLabels(fleet);
  record.serversAllocated(labels, 0);
  for (const type of STATES) record.statesEntered({ type, ...labels }, 0);
  for (const cause of CAUSES) {
    for (const in_match of ["true", "false"]) record.serversEnded({ cause, in_match, ...labels }, 0);
  }
}

export interface Census {
  byFleet: Map<string, { fleet: Ref; states: Map<State, number> }>;
  byNode: Map<string, number>;
}

/** One pass over the servers. A Fleet that has none is counted too. */
export function takeCensus(fleets: Ref[], servers: Iterable<GameServer>): Census {
  const census: Census = { byFleet: new Map(), byNode: new Map() };
  const statesOf = (fleet: Ref) => {
    const entry = census.byFleet.get(keyOf(fleet)) ?? { fleet, states: new Map<State, number>() };
    census.byFleet.set(keyOf(fleet), entry);
    return entry.states;
  };
  fleets.forEach(statesOf);
  for (const server of servers) {
    increment(statesOf(fleetOf(server)), server.status.state);
    if (server.status.nodeName) increment(census.byNode, server.status.nodeName);
  }
  return census;
}

function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export function measureStates(record: ObjectRecorders, { byFleet }: Census): void {
  for (const { fleet, states } of byFleet.values()) {
    for (const type of STATES) record.servers({ type, ...fleetLabels(fleet) }, states.get(type) ?? 0);
  }
}

export function measureNodes(record: ObjectRecorders, { byNode }: Census, nodes: Node[]): void {
  for (const standing of ["open", "compacting", "draining", "closed"]) {
    record.nodeStandings({ standing }, nodes.filter((node) => standingOf(node) === standing).length);
  }
  const counts = nodes
    .filter(({ spec }) => !spec?.taints?.some(({ key }) => key.startsWith("agones.dev/")))
    .map(({ metadata }) => byNode.get(metadata.name) ?? 0);
  for (const count of counts) record.serversPerNode({}, count);
  const empty = counts.filter((count) => count === 0).length;
  record.nodes({ empty: "true" }, empty);
  record.nodes({ empty: "false" }, counts.length - empty);
}

export function measurePlayers(record: ObjectRecorders, server: GameServer): void {
  const { players } = server.status;
  if (!players) return;
  const labels = { name: server.metadata.name, ...fleetLabels(fleetOf(server)) };
  record.players(labels, players.count);
  record.playerRoom(labels, Number(players.capacity) - Number(players.count));
}
