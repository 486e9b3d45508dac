import type { Context } from "../control/context.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers, Nodes } from "../resources/kinds.ts";
import { isDeleting } from "../resources/meta.ts";

export interface NodeLoad {
  readonly ready: number;
  readonly allocated: number;
}

/** Undefined for a node that does not exist. */
export type LoadOf = (node: string) => NodeLoad | undefined;

const EMPTY: NodeLoad = { ready: 0, allocated: 0 };

/** Ready and Allocated servers on each node, over all fleets and namespaces. */
export class NodeCounts {
  readonly #loads = new Map<string, NodeLoad>();

  constructor(private readonly onChange?: (node: string) => void) {}

  /** A load is replaced and never changed, so it can be kept as a snapshot. */
  get(node: string): NodeLoad {
    return this.#loads.get(node) ?? EMPTY;
  }

  track(before: GameServer | undefined, after: GameServer | undefined): void {
    const [was, is] = [countedAs(before), countedAs(after)];
    if (was === is && before?.status.nodeName === after?.status.nodeName) return;
    if (was) this.#add(before?.status.nodeName ?? "", was, -1);
    if (is) this.#add(after?.status.nodeName ?? "", is, 1);
  }

  #add(node: string, count: keyof NodeLoad, amount: number): void {
    const load = { ...this.get(node) };
    load[count] += amount;
    if (load.ready + load.allocated > 0) this.#loads.set(node, load);
    else this.#loads.delete(node);
    this.onChange?.(node);
  }
}

function countedAs(server: GameServer | undefined): keyof NodeLoad | undefined {
  if (!server || isDeleting(server)) return undefined;
  if (server.status.state === "Ready") return "ready";
  return server.status.state === "Allocated" ? "allocated" : undefined;
}

/** For `context.shared`. */
export function nodeLoads(context: Context): LoadOf {
  const nodes = context.mirror(Nodes);
  const counts = new NodeCounts();
  context.mirror(GameServers).subscribe((before, after) => counts.track(before, after));
  return (node) => nodes.get(node) && counts.get(node);
}
