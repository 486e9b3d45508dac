import { NodeCounts, type NodeLoad } from "../../gameservers/node-load.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import type { Standing } from "../../resources/node-standing.ts";

const LOG_LENGTH = 4096;

/** What allocation knows of nodes, with a log from which an ordering can tell which of them to sort again. */
export class NodeRanks {
  changeCount = 0;
  readonly #log: string[] = [];
  readonly #counts = new NodeCounts((node) => this.#note(node));
  readonly #standings = new Map<string, Standing>();

  loadOf(node: string): NodeLoad | undefined {
    return this.#standings.has(node) ? this.#counts.get(node) : undefined;
  }

  standingOf(node = ""): Standing {
    return this.#standings.get(node) ?? "open";
  }

  /** Undefined for a node that is gone. */
  setStanding(node: string, standing: Standing | undefined): void {
    if (standing === this.#standings.get(node)) return;
    if (standing) this.#standings.set(node, standing);
    else this.#standings.delete(node);
    this.#note(node);
  }

  track(before: GameServer | undefined, after: GameServer | undefined): void {
    this.#counts.track(before, after);
  }

  /** Undefined if there were more than `most`. */
  changesSince(count: number, most: number): string[] | undefined {
    const length = this.changeCount - count;
    if (length > Math.min(most, LOG_LENGTH)) return undefined;
    return Array.from({ length }, (_, i) => this.#log[(count + i) % LOG_LENGTH] ?? "");
  }

  #note(node: string): void {
    this.#log[this.changeCount++ % LOG_LENGTH] = node;
  }
}
