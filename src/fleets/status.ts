// What sets and Fleets report. Both follow today's gates, whatever their servers were created under.
import type { Fleet, FleetStatus, GameServerSet, GameServerSetStatus } from "../resources/fleet.ts";
import type { Gates } from "../resources/gates.ts";
import type { Condition } from "../resources/meta.ts";
import type { Int64 } from "../support/int64.ts";
import { type Obstacle, obstacleIn, progressing, withTransitionTimes } from "./conditions.ts";
import type { Members } from "./members.ts";
import { TotalsByKey } from "./totals.ts";

interface Moment {
  gates: Gates;
  now: number;
}

type Tallies = Pick<Members, "counters" | "lists" | "players">;

function talliesOf({ spec }: Fleet | GameServerSet, tallies: Tallies, gates: Gates) {
  const { count = 0, capacity = 0 } = tallies.players.toStatus(undefined)?.[""] ?? {};
  return {
    players: gates.PlayerTracking ? { count, capacity } : undefined,
    counters: gates.CountsAndLists ? tallies.counters.toStatus(spec.template.spec.counters) : undefined,
    lists: gates.CountsAndLists ? tallies.lists.toStatus(spec.template.spec.lists) : undefined,
  };
}

export function setStatus(
  set: GameServerSet,
  members: Members,
  obstacle: Obstacle | undefined,
  { gates, now }: Moment,
): GameServerSetStatus {
  return {
    ...set.status,
    replicas: members.size,
    readyReplicas: members.ready,
    reservedReplicas: members.reserved,
    allocatedReplicas: members.allocated,
    shutdownReplicas: members.leaving,
    ...talliesOf(set, members, gates),
    observedGeneration: set.metadata.generation,
    conditions: withTransitionTimes([progressing(obstacle)], set.status?.conditions, now),
  };
}

export interface FleetFacts {
  sets: GameServerSet[];
  active: GameServerSet | undefined;
  allocations: Int64;
  /** The Fleet's own, such as a refusal to create its set. */
  obstacle?: Obstacle;
}

export function fleetStatus(fleet: Fleet, facts: FleetFacts, { gates, now }: Moment): FleetStatus {
  const { sets, active, allocations } = facts;
  const tallies = { counters: new TotalsByKey(), lists: new TotalsByKey(), players: new TotalsByKey() };
  for (const { status } of sets) {
    for (const group of ["counters", "lists"] as const) {
      for (const [key, totals] of Object.entries(status?.[group] ?? {})) tallies[group].add(key, totals);
    }
    if (status?.players) tallies.players.add("", status.players);
  }
  const sum = (field: `${"ready" | "reserved" | "allocated"}Replicas` | "replicas", of = sets) =>
    of.reduce((total, { status }) => total + (status?.[field] ?? 0), 0);
  const inUse = (of: GameServerSet[]) => sum("allocatedReplicas", of) + sum("reservedReplicas", of);
  const old = sets.filter((set) => set !== active);

  // Matches that play on in old sets do not keep a rollout from being over.
  const isRollingOut = old.some(({ spec }) => spec.replicas > 0) || sum("replicas", old) > inUse(old);
  const size = Math.max(fleet.spec.replicas, inUse(sets));
  const isAtSize = sum("replicas") === size && sum("readyReplicas") + inUse(sets) === size;
  const obstacle = facts.obstacle ?? obstacleIn(active?.status);
  const ready: Condition =
    active && isAtSize && !isRollingOut
      ? { type: "Ready", status: "True", reason: "AtSize" }
      : {
          type: "Ready",
          status: "False",
          reason: isRollingOut ? "RollingOut" : "Scaling",
          message: obstacle?.message,
        };
  return {
    ...fleet.status,
    replicas: sum("replicas"),
    readyReplicas: sum("readyReplicas"),
    reservedReplicas: sum("reservedReplicas"),
    allocatedReplicas: sum("allocatedReplicas"),
    allocations,
    ...talliesOf(fleet, tallies, gates),
    observedGeneration: fleet.metadata.generation,
    conditions: withTransitionTimes([ready, progressing(obstacle)], fleet.status?.conditions, now),
  };
}
