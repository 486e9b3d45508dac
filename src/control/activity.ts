import type { Clock } from "../support/clock.ts";

/** Longer than the gap between one client's back-to-back requests. */
const QUIET_MS = 50;

/** Knows whether this process is using the store, so that work of low priority can stand back. */
export class Activity {
  #inFlight = 0;
  #lastAt = -Infinity;

  constructor(private readonly clock: Clock) {}

  get isQuiet(): boolean {
    return this.#inFlight === 0 && Math.abs(this.clock.now() - this.#lastAt) >= QUIET_MS;
  }

  async track<T>(request: Promise<T>): Promise<T> {
    this.#inFlight++;
    try {
      return await request;
    } finally {
      this.#inFlight--;
      this.#lastAt = this.clock.now();
    }
  }
}
