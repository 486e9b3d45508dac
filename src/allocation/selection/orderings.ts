// The servers that match one selector, kept in the order in which they are handed out.
import sortedBtree from "sorted-btree";
import type { NodeLoad } from "../../gameservers/node-load.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { comparePriorities } from "../../resources/priorities.ts";
import type { Priority } from "../../resources/schema.ts";
import type { Random } from "../../support/clock.ts";
import { compare } from "../../support/int64.ts";
import type { NodeRanks } from "./node-ranks.ts";

const BTree = sortedBtree.default;
type Tree<T> = InstanceType<typeof BTree<T, undefined>>;
type Accepts = (server: GameServer) => boolean;
type Comparison = (a: GameServer, b: GameServer) => number;

export interface Ordering {
  add(server: GameServer): void;
  /** Takes the very version that was added. */
  delete(server: GameServer): void;
  first(accepts: Accepts): GameServer | undefined;
}

export function byPriorities(priorities: Priority[] | undefined): Comparison {
  return (a, b) => comparePriorities(priorities, a, b) || compare(a.metadata.name, b.metadata.name);
}

export class SortedOrder implements Ordering {
  readonly #tree: Tree<GameServer>;

  constructor(comparison: Comparison) {
    this.#tree = new BTree(undefined, comparison);
  }

  get head(): GameServer | undefined {
    return this.#tree.minKey();
  }

  add(server: GameServer): void {
    this.#tree.set(server, undefined);
  }

  delete(server: GameServer): void {
    this.#tree.delete(server);
  }

  first(accepts: Accepts): GameServer | undefined {
    const { head } = this;
    if (!head || accepts(head)) return head;
    for (const server of this.#tree.keys()) if (accepts(server)) return server;
    return undefined;
  }
}

export function drawFrom(servers: GameServer[], random: Random): GameServer | undefined {
  return servers[Math.floor(random() * servers.length)];
}

/** Before going over every server. */
const DRAWS_MAX = 16;

export class RandomOrder implements Ordering {
  readonly #servers: GameServer[] = [];
  readonly #places = new Map<GameServer, number>();

  constructor(private readonly random: Random) {}

  add(server: GameServer): void {
    this.#places.set(server, this.#servers.push(server) - 1);
  }

  delete(server: GameServer): void {
    const place = this.#places.get(server);
    const last = place === undefined ? undefined : this.#servers.pop();
    this.#places.delete(server);
    if (place === undefined || !last || last === server) return;
    this.#servers[place] = last;
    this.#places.set(last, place);
  }

  first(accepts: Accepts): GameServer | undefined {
    for (let draws = 0; draws < DRAWS_MAX; draws++) {
      const drawn = drawFrom(this.#servers, this.random);
      if (!drawn || accepts(drawn)) return drawn;
    }
    return drawFrom(this.#servers.filter(accepts), this.random);
  }
}

/** A node's place among the others, as it was when the node was last sorted in. */
interface Rank {
  load: NodeLoad | undefined;
  head: GameServer;
  servers: SortedOrder;
}

export function fullestNodeFirst(a: NodeLoad | undefined, b: NodeLoad | undefined): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return b.allocated - a.allocated || b.ready - a.ready;
}

/** Every allocation changes a node's load, so nodes are sorted apart from their servers, and only when asked for. */
export class PackedOrder implements Ordering {
  readonly #nodes = new Map<string, { servers: SortedOrder; rank?: Rank }>();
  readonly #ranks: Tree<Rank>;
  readonly #unsorted = new Set<string>();
  #seenChanges: number;

  constructor(
    private readonly comparison: Comparison,
    private readonly nodeRanks: NodeRanks,
  ) {
    this.#ranks = new BTree<Rank, undefined>(
      undefined,
      (a, b) => fullestNodeFirst(a.load, b.load) || comparison(a.head, b.head),
    );
    this.#seenChanges = nodeRanks.changeCount;
  }

  add(server: GameServer): void {
    const name = server.status.nodeName ?? "";
    if (!this.#nodes.has(name)) this.#nodes.set(name, { servers: new SortedOrder(this.comparison) });
    this.#nodes.get(name)?.servers.add(server);
    this.#unsorted.add(name);
  }

  delete(server: GameServer): void {
    const name = server.status.nodeName ?? "";
    const node = this.#nodes.get(name);
    node?.servers.delete(server);
    if (node?.servers.head) this.#unsorted.add(name);
    else {
      if (node?.rank) this.#ranks.delete(node.rank);
      this.#nodes.delete(name);
      this.#unsorted.delete(name);
    }
  }

  first(accepts: Accepts): GameServer | undefined {
    this.#sort();
    const top = this.#ranks.minKey()?.head;
    if (!top || accepts(top)) return top;
    let best: { load: NodeLoad | undefined; server: GameServer } | undefined;
    for (const { load, head, servers } of this.#ranks.keys()) {
      if (best && (fullestNodeFirst(best.load, load) || this.comparison(best.server, head)) < 0) break;
      const server = servers.first(accepts);
      if (server && (!best || this.comparison(server, best.server) < 0)) best = { load, server };
    }
    return best?.server;
  }

  #sort(): void {
    const changed = this.nodeRanks.changesSince(this.#seenChanges, this.#nodes.size) ?? this.#nodes.keys();
    this.#seenChanges = this.nodeRanks.changeCount;
    for (const name of changed) this.#unsorted.add(name);
    // All go out before any comes back in, as a server that has moved may still head its old node's rank.
    const nodes = Array.from(this.#unsorted, (name) => ({ name, node: this.#nodes.get(name) }));
    this.#unsorted.clear();
    for (const { node } of nodes) if (node?.rank) this.#ranks.delete(node.rank);
    for (const { name, node } of nodes) {
      const head = node?.servers.head;
      if (!node || !head) continue;
      node.rank = { load: this.nodeRanks.loadOf(name), head, servers: node.servers };
      this.#ranks.set(node.rank, undefined);
    }
  }
}
