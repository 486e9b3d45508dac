import { isConflict, isNotFound } from "../resources/api-error.ts";
import { backoffMs, type Cancel } from "../support/clock.ts";
import type { Source } from "./follow.ts";
import { type QueueGauges, telemetry } from "./telemetry.ts";

/** A reconcile that throws is retried, with a delay that the queue picks. */
export type Outcome = { kind: "settled" } | { kind: "revisit"; afterMs: number };

export const SETTLED: Outcome = { kind: "settled" };
export const revisit = (afterMs: number): Outcome => ({ kind: "revisit", afterMs });

export interface QueueOptions {
  name: string;
  concurrency: number;
  /** Gets a key, never an event: it works from current state, and is never run twice at once for one key. */
  reconcile: (key: string) => Promise<Outcome>;
}

const RETRY_FIRST_MS = 20;
const RETRY_MAX_MS = 10_000;

/** Keys waiting to be reconciled, oldest first. A key is held once, so the queue is bounded by the objects. */
export class WorkQueue implements QueueGauges {
  /** Key to the time that it was added. */
  readonly #waiting = new Map<string, number>();
  /** Walks `#waiting` as it grows. A fresh iterator would skip every deleted entry again. */
  #cursor = this.#waiting.entries();
  readonly #running = new Map<string, number>();
  readonly #changedWhileRunning = new Set<string>();
  readonly #timers = new Map<string, { dueAt: number; cancel: Cancel }>();
  readonly #failures = new Map<string, number>();
  #pumpScheduled = false;

  constructor(
    private readonly source: Pick<Source, "clock" | "log" | "signal">,
    private readonly options: QueueOptions,
  ) {
    source.signal.addEventListener("abort", () => {
      for (const { cancel } of this.#timers.values()) cancel();
    });
  }

  get name(): string {
    return this.options.name;
  }

  get depth(): number {
    return this.#waiting.size;
  }

  get runningSince(): Iterable<number> {
    return this.#running.values();
  }

  add(key: string): void {
    if (this.#running.has(key)) this.#changedWhileRunning.add(key);
    else if (!this.#waiting.has(key)) {
      this.#waiting.set(key, this.source.clock.now());
      this.#schedulePump();
    }
  }

  /** Of several delays asked for one key, the earliest holds. Running the key sooner clears it. */
  addAfter(key: string, delayMs: number): void {
    const { clock, signal } = this.source;
    const dueAt = clock.now() + delayMs;
    const pending = this.#timers.get(key);
    if (signal.aborted || (pending && pending.dueAt <= dueAt)) return;
    pending?.cancel();
    const cancel = clock.after(delayMs, () => {
      this.#timers.delete(key);
      this.add(key);
    });
    this.#timers.set(key, { dueAt, cancel });
  }

  /** Waits for the rest of a burst of changes, so that one run answers them all. */
  #schedulePump(): void {
    if (this.#pumpScheduled) return;
    this.#pumpScheduled = true;
    this.source.clock.after(0, () => {
      this.#pumpScheduled = false;
      this.#pump();
    });
  }

  #pump(): void {
    while (this.#waiting.size > 0 && this.#running.size < this.options.concurrency) {
      if (this.source.signal.aborted) return;
      const next = this.#cursor.next();
      if (next.done) this.#cursor = this.#waiting.entries();
      else void this.#run(...next.value);
    }
  }

  async #run(key: string, addedAt: number): Promise<void> {
    const { clock } = this.source;
    const startedAt = clock.now();
    this.#waiting.delete(key);
    this.#running.set(key, startedAt);
    this.#timers.get(key)?.cancel();
    this.#timers.delete(key);
    try {
      const outcome = await this.options.reconcile(key);
      this.#failures.delete(key);
      if (outcome.kind === "revisit") this.addAfter(key, outcome.afterMs);
    } catch (error) {
      this.#retry(key, error);
    }
    this.#running.delete(key);
    if (this.#changedWhileRunning.delete(key)) this.add(key);
    if (this.#waiting.size > 0) this.#schedulePump();

    const timing = { waitedMs: startedAt - addedAt, durationMs: clock.now() - startedAt };
    telemetry.reconcile.publish({ queue: this, ...timing, failed: this.#failures.has(key) });
  }

  #retry(key: string, error: unknown): void {
    const { log, signal } = this.source;
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    // A stale cache is routine: the change that it missed is about to queue the key again.
    const isRoutine = isConflict(error) || isNotFound(error) || signal.aborted;
    log[isRoutine ? "debug" : "warn"](`${this.name}: will retry ${key}`, { error, failures });
    this.addAfter(key, backoffMs(failures, RETRY_FIRST_MS, RETRY_MAX_MS));
  }
}
