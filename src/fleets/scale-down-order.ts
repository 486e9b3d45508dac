import type { LoadOf } from "../gameservers/node-load.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { comparePriorities } from "../resources/priorities.ts";
import type { Priority, Scheduling } from "../resources/schema.ts";
import { isBeforeReady } from "../resources/states.ts";
import type { Random } from "../support/clock.ts";
import { compare } from "../support/int64.ts";

export interface ScaleDownRules {
  scheduling: Scheduling | undefined;
  priorities: Priority[] | null | undefined;
  load: LoadOf;
  random: Random;
}

/** The first to go comes first. */
export function scaleDownOrder(servers: Iterable<GameServer>, rules: ScaleDownRules): GameServer[] {
  return (rules.scheduling === "Distributed" ? evenlyAcrossNodes : emptiestNodeFirst)([...servers], rules);
}

const nodeOf = ({ status }: GameServer) => status.nodeName ?? "";
const startingFirst = (a: GameServer, b: GameServer) => Number(isBeforeReady(b)) - Number(isBeforeReady(a));

function weightOf(server: GameServer, load: LoadOf): number | undefined {
  const found = load(nodeOf(server));
  return found && found.ready + found.allocated;
}

function emptiestNodeFirst(servers: GameServer[], { priorities, load }: ScaleDownRules): GameServer[] {
  return servers
    .map((server) => ({ server, weight: weightOf(server, load) ?? -1 }))
    .sort(
      ({ server: a, weight }, { server: b, weight: other }) =>
        weight - other ||
        compare(nodeOf(a), nodeOf(b)) ||
        startingFirst(a, b) ||
        comparePriorities(priorities, a, b) ||
        compare(a.metadata.name, b.metadata.name),
    )
    .map(({ server }) => server);
}

/** Each removal lightens its node for the next, so that what remains is even. */
function evenlyAcrossNodes(
  servers: GameServer[],
  { priorities, load, random }: ScaleDownRules,
): GameServer[] {
  const byMerit = (a: GameServer, b: GameServer) =>
    comparePriorities(priorities, a, b) || startingFirst(a, b);
  const entries = servers
    .map((server) => ({ server, lot: random(), weight: 0 }))
    .sort((a, b) => byMerit(a.server, b.server) || a.lot - b.lot);
  const removed = new Map<string, number>();
  for (const entry of entries) {
    const before = removed.get(nodeOf(entry.server)) ?? 0;
    entry.weight = (weightOf(entry.server, load) ?? Number.MAX_SAFE_INTEGER) - before;
    // Drawing again keeps the first lots, which the sort above has ordered, from favouring any node.
    entry.lot = random();
    if (!isBeforeReady(entry.server)) removed.set(nodeOf(entry.server), before + 1);
  }
  return entries
    .sort((a, b) => byMerit(a.server, b.server) || b.weight - a.weight || a.lot - b.lot)
    .map(({ server }) => server);
}
