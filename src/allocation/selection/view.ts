import type { AllocationSpec, Selector } from "../../resources/allocation.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import type { Random } from "../../support/clock.ts";
import { mapValues, stringifyJson } from "../../support/json.ts";
import { misfitOf, type Needs, shortfallOf } from "./match.ts";
import type { NodeRanks } from "./node-ranks.ts";
import { byPriorities, type Ordering, PackedOrder, RandomOrder, SortedOrder } from "./orderings.ts";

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

export const keyOfQuery = (query: Query) => stringifyJson(query);

/** The servers that match one query, kept in order as they change. */
export class View {
  /** Servers on open nodes, then those on nodes that are being emptied. */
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
    const standing = this.nodes.standingOf(server?.status.nodeName);
    if (
      !server ||
      standing === "closed" ||
      misfitOf(server, this.query.selector) ||
      shortfallOf(server, this.query.needs)
    ) {
      this.#members.delete(name);
      return;
    }
    const tier = this.#tiers[standing === "open" ? 0 : 1];
    tier.add(server);
    this.#members.set(name, { server, tier });
  }

  first(tier: 0 | 1, accepts: (server: GameServer) => boolean): GameServer | undefined {
    return this.#tiers[tier].first(accepts);
  }
}
