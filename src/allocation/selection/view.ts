import type { AllocationSpec, Selector } from "../../resources/allocation.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { Label } from "../../resources/names.ts";
import type { Random } from "../../support/clock.ts";
import { mapValues, stringifyJson } from "../../support/json.ts";
import { misfitOf, type Needs, shortfallOf } from "./match.ts";
import type { NodeRanks } from "./node-ranks.ts";
import {
  byPriorities,
  drawFrom,
  fullestNodeFirst,
  type Ordering,
  PackedOrder,
  RandomOrder,
  SortedOrder,
} from "./orderings.ts";

/** All that decides which servers a selector finds and in what order. Requests that agree on it share a view. */
export interface Query extends Pick<AllocationSpec, "scheduling" | "priorities"> {
  namespace: string;
  selector: Selector;
  needs: Needs;
}

export function queryOf(namespace: string, selector: Selector, spec: AllocationSpec): Query {
  const { scheduling, priorities, counters, lists } = spec;
  // Values differ with every request. Each is taken to be new, and a list that is full is checked apart.
  const needs = { counters, lists: lists && mapValues(lists, () => ({})) };
  return { namespace, selector, scheduling, priorities, needs };
}

/** The query for every server of the same state in the selector's fleet, or else in its namespace. */
export function broadened({ selector: { gameServerState, matchLabels }, ...query }: Query): Query {
  const fleet = matchLabels?.[Label.fleet];
  const selector = {
    gameServerState,
    matchLabels: fleet === undefined ? undefined : { [Label.fleet]: fleet },
  };
  return { ...query, selector, needs: {} };
}

export function keyOfQuery({ namespace, selector, scheduling, priorities, needs }: Query): string {
  const { gameServerState, matchLabels, matchExpressions, counters, lists } = selector;
  return stringifyJson([
    namespace,
    gameServerState,
    matchLabels,
    matchExpressions,
    counters,
    lists,
    scheduling,
    priorities,
    needs,
  ]);
}

/** The server that a view of just these would give first. */
export function bestOf(
  servers: GameServer[],
  { scheduling, priorities }: Pick<Query, "scheduling" | "priorities">,
  nodes: NodeRanks,
  random: Random,
): GameServer | undefined {
  const inTier = (tier: Tier) => servers.filter((server) => tierOf(server, nodes) === tier);
  const open = inTier(0);
  const rivals = open.length > 0 ? open : inTier(1);
  if (rivals.length === 0) return undefined;
  if (scheduling !== "Packed" && !priorities?.length) return drawFrom(rivals, random);
  const loadOf = ({ status }: GameServer) =>
    scheduling === "Packed" ? nodes.loadOf(status.nodeName ?? "") : undefined;
  const tieBreak = byPriorities(priorities);
  return rivals.reduce((a, b) => ((fullestNodeFirst(loadOf(a), loadOf(b)) || tieBreak(a, b)) <= 0 ? a : b));
}

/** Servers on open nodes come first, then those on nodes that are being emptied. A closed node's are in neither. */
type Tier = 0 | 1;

function tierOf({ status }: GameServer, nodes: NodeRanks): Tier | undefined {
  const standing = nodes.standingOf(status.nodeName);
  if (standing === "closed") return undefined;
  return standing === "open" ? 0 : 1;
}

/** The servers that match one query, kept in order as they change. */
export class View {
  readonly #tiers: [Ordering, Ordering];
  readonly #members = new Map<string, { server: GameServer; tier: Ordering }>();

  constructor(
    readonly query: Query,
    private readonly nodes: NodeRanks,
    random: Random,
  ) {
    const { scheduling, priorities } = query;
    const ordering = () => {
      if (scheduling === "Packed") return new PackedOrder(byPriorities(priorities), nodes);
      return priorities?.length ? new SortedOrder(byPriorities(priorities)) : new RandomOrder(random);
    };
    this.#tiers = [ordering(), ordering()];
  }

  update(name: string, server: GameServer | undefined): void {
    const known = this.#members.get(name);
    if (known?.server === server) return;
    known?.tier.delete(known.server);
    const rank = server && tierOf(server, this.nodes);
    if (
      !server ||
      rank === undefined ||
      misfitOf(server, this.query.selector) ||
      shortfallOf(server, this.query.needs)
    ) {
      this.#members.delete(name);
      return;
    }
    const tier = this.#tiers[rank];
    tier.add(server);
    this.#members.set(name, { server, tier });
  }

  first(accepts: (server: GameServer) => boolean): GameServer | undefined {
    return this.#tiers[0].first(accepts) ?? this.#tiers[1].first(accepts);
  }
}
