import { setImmediate as nextTurn } from "node:timers/promises";
import type { Cancel, Clock } from "../../src/support/clock.ts";

/** Turns of the event loop without a new timer, after which in-memory work is taken to be over. */
const QUIET_TURNS = 3;

/** A clock that stands still until a test moves it. */
export class SteppedClock implements Clock {
  readonly #timers = new Set<{ at: number; action: () => void }>();
  #scheduled = 0;

  constructor(private time = Date.parse("2030-01-07T12:00:00Z")) {}

  now(): number {
    return this.time;
  }

  after(delayMs: number, action: () => void): Cancel {
    this.#scheduled++;
    if (delayMs <= 0) {
      const immediate = setImmediate(action);
      return () => clearImmediate(immediate);
    }
    const timer = { at: this.time + delayMs, action };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** Fires each timer at its time, and lets the work that it starts finish before the next. */
  async pass(ms: number): Promise<void> {
    const end = this.time + ms;
    for (;;) {
      await this.#quiet();
      const [next] = [...this.#timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      this.time = Math.max(this.time, next?.at ?? end);
      if (!next) return;
      this.#timers.delete(next);
      next.action();
    }
  }

  async #quiet(): Promise<void> {
    for (let turns = 0; turns < QUIET_TURNS; turns++) {
      const scheduled = this.#scheduled;
      await nextTurn();
      if (scheduled !== this.#scheduled) turns = -1;
    }
  }
}
