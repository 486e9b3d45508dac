import { backoffMs, type Cancel, type Clock } from "../support/clock.ts";

const RETRY_FIRST_MS = 200;
const RETRY_MAX_MS = 3000;
/** The least time between two evaluations or resizes, so that a burst of allocations costs few writes. */
export const GAP_MS = 200;

/** When one autoscaler may act, and when it must. */
export class Pace {
  /** Whether the policy is to be evaluated in full. */
  isDue = true;
  /** Evaluations that have failed in a row. */
  failures = 0;
  #actedAt = -Infinity;
  #isStopped = false;
  #cancelTimer: Cancel | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly intervalMs: number,
    private readonly onDue: () => void,
  ) {}

  /** What is left of the gap since the last action. */
  get waitMs(): number {
    return Math.max(0, GAP_MS - Math.abs(this.clock.now() - this.#actedAt));
  }

  acted(): void {
    this.#actedAt = this.clock.now();
  }

  /** Runs a due evaluation, then waits out the interval, or a shorter time after a failure. */
  async run(evaluation: () => Promise<void>): Promise<void> {
    this.isDue = false;
    this.acted();
    await evaluation().catch((error) => {
      this.isDue = true;
      throw error;
    });
    if (this.isDue || this.#isStopped) return;
    const retryMs = this.failures > 0 ? backoffMs(this.failures, RETRY_FIRST_MS, RETRY_MAX_MS) : Infinity;
    this.#cancelTimer = this.clock.after(Math.min(this.intervalMs, retryMs), () => this.wake());
  }

  wake(): void {
    this.#cancelTimer?.();
    this.isDue = true;
    this.onDue();
  }

  stop(): void {
    this.#isStopped = true;
    this.#cancelTimer?.();
  }
}
