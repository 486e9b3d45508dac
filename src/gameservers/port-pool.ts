import type { PortRange } from "../resources/settings.ts";

/** One range's numbers. The least used goes first, and among those the one that has rested longest. */
export class PortPool {
  readonly #uses = new Map<number, number>();
  /** Numbers by how often they are in use. */
  readonly #levels: Set<number>[];

  constructor(readonly range: PortRange) {
    this.#levels = [new Set(Array.from({ length: this.size }, (_, i) => range.min + i))];
  }

  get size(): number {
    return this.range.max - this.range.min + 1;
  }

  usesOf(port: number): number {
    return this.#uses.get(port) ?? 0;
  }

  /** Holds a number that is not in `taken`. Numbers repeat once all are in use, for the scheduler to sort out. */
  take(taken: ReadonlySet<number>): number | undefined {
    for (const level of this.#levels) {
      for (const port of level) {
        if (taken.has(port)) continue;
        this.count(port, 1);
        return port;
      }
    }
    return undefined;
  }

  /** A number outside the range is passed over. */
  count(port: number, change: 1 | -1): void {
    if (port < this.range.min || port > this.range.max) return;
    const uses = this.usesOf(port);
    this.#levels[uses]?.delete(port);
    (this.#levels[uses + change] ??= new Set()).add(port);
    this.#uses.set(port, uses + change);
  }
}
