import { ApiError } from "../../resources/api-error.ts";

/** Bounds the writes in flight, and those that wait their turn, first come first served. */
export class WriteSlots {
  #free: number;
  readonly #waiting: (() => void)[] = [];

  constructor(
    inFlightMax: number,
    private readonly waitingMax: number,
  ) {
    this.#free = inFlightMax;
  }

  async run<T>(write: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else if (this.#waiting.length < this.waitingMax)
      await new Promise<void>((turn) => this.#waiting.push(turn));
    else
      throw new ApiError(429, "TooManyRequests", `${this.waitingMax} writes already wait for the API server`);
    try {
      return await write();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }
}
