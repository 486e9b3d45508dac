import { ApiError } from "../resources/api-error.ts";
import type { Clock } from "../support/clock.ts";

/** Bounds the writes in flight, and those that wait their turn, first come first served. */
export class WriteSlots {
  #free: number;
  readonly #waiting: { since: number; turn: () => void }[] = [];

  constructor(
    private readonly clock: Clock,
    inFlightMax: number,
    private readonly waitingMax = Infinity,
  ) {
    this.#free = inFlightMax;
  }

  /** How long the first in line has been waiting. */
  get backlogMs(): number {
    const [first] = this.#waiting;
    return first ? this.clock.now() - first.since : 0;
  }

  async run<T>(write: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else if (this.#waiting.length < this.waitingMax)
      await new Promise<void>((turn) => this.#waiting.push({ since: this.clock.now(), turn }));
    else
      throw new ApiError(429, "TooManyRequests", `${this.waitingMax} writes already wait for the API server`);
    try {
      return await write();
    } finally {
      const next = this.#waiting.shift();
      if (next) next.turn();
      else this.#free++;
    }
  }
}
