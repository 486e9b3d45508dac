import { prometheusContentType } from "prom-client";
import type { Context } from "../control/context.ts";
import { type Clock, systemClock } from "../support/clock.ts";
import { measureObjects } from "./object-metrics.ts";
import { measureProcess } from "./process-metrics.ts";

export const METRICS_CONTENT_TYPE: string = prometheusContentType;

/** What a process serves at `/metrics`. */
export class Metrics {
  readonly #scrapers = new Set<() => Promise<string>>();

  /** Measures this process until `signal` aborts. Create it before what it measures is started. */
  constructor(signal: AbortSignal, clock: Clock = systemClock) {
    this.#scrapers.add(measureProcess(clock, signal));
  }

  /**
   * Adds servers, Fleets, autoscalers and nodes until the context's signal aborts. Only the process that
   * runs the controllers calls this, or sums over replicas would count each object several times.
   */
  async observe(context: Context): Promise<void> {
    const scrape = await measureObjects(context);
    if (context.signal.aborted) return;
    this.#scrapers.add(scrape);
    context.signal.addEventListener("abort", () => this.#scrapers.delete(scrape));
  }

  /** In Prometheus' text format. */
  async scrape(): Promise<string> {
    const parts = await Promise.all(Array.from(this.#scrapers, (scrape) => scrape()));
    return parts.join("\n");
  }
}
