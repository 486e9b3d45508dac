// Tells autoscalers of the requests that wait for their Fleets, and of those that a Fleet at zero has turned away.
import type { Index } from "../control/cache.ts";
import type { Context } from "../control/context.ts";
import { type Outcome, revisit, SETTLED, WorkQueue } from "../control/work-queue.ts";
import { scaledFleetKey, scaleToZeroAfterMs } from "../resources/autoscaler-rules.ts";
import type { FleetAutoscaler } from "../resources/autoscaler.ts";
import { DEMAND_ANNOTATION, formatDemand } from "../resources/demand.ts";
import type { Fleet } from "../resources/fleet.ts";
import { FleetAutoscalers, Fleets } from "../resources/kinds.ts";
import { matchesLabels } from "../resources/labels.ts";
import { keyOf } from "../resources/meta.ts";
import { Label } from "../resources/names.ts";
import type { Ticket } from "./ticket.ts";

const GAP_MS = 100;
const REFRESH_MS = 5000;
const LIFETIME_MS = 3 * REFRESH_MS;

interface Tally {
  waiting: number;
  wasRefused: boolean;
  reportedAt: number;
}

export class DemandReporter {
  readonly #autoscalersOf: Index<FleetAutoscaler>;
  readonly #fleetsIn: Index<Fleet>;
  /** By the Fleet's key. */
  readonly #tallies = new Map<string, Tally>();
  readonly #counted = new WeakMap<Ticket, string>();
  readonly #queue: WorkQueue;

  constructor(private readonly context: Context) {
    this.#fleetsIn = context.mirror(Fleets).index(({ metadata }) => metadata.namespace);
    this.#autoscalersOf = context.mirror(FleetAutoscalers).index(scaledFleetKey);
    this.#queue = new WorkQueue(context, {
      name: "demand",
      concurrency: 8,
      reconcile: (key) => this.#report(key),
    });
  }

  noteWaiting(ticket: Ticket, change: 1 | -1): void {
    if (!ticket.isDemand) return;
    const fleet = change > 0 ? this.#fleetFor(ticket) : undefined;
    const key = fleet ? keyOf(fleet.metadata) : this.#counted.get(ticket);
    if (!key) return;
    if (change > 0) this.#counted.set(ticket, key);
    else this.#counted.delete(ticket);
    this.#tallyOf(key).waiting += change;
  }

  noteRefusal(ticket: Ticket): void {
    const fleet = this.#fleetFor(ticket);
    if (fleet?.spec.replicas !== 0) return;
    const autoscalers = [...this.#autoscalersOf(keyOf(fleet.metadata)).values()];
    if (autoscalers.some((one) => scaleToZeroAfterMs(one) !== undefined))
      this.#tallyOf(keyOf(fleet.metadata)).wasRefused = true;
  }

  /** The autoscaled Fleet whose new servers the request would take first. */
  #fleetFor({ namespace, spec }: Ticket): Fleet | undefined {
    const fleets = this.#fleetsIn(namespace);
    for (const selector of spec.selectors) {
      if (selector.gameServerState !== "Ready") continue;
      const name = selector.matchLabels?.[Label.fleet];
      for (const fleet of name ? [fleets.get(keyOf({ namespace, name }))] : fleets.values()) {
        if (!fleet || this.#autoscalersOf(keyOf(fleet.metadata)).size === 0) continue;
        const labels = { ...fleet.spec.template.metadata?.labels, [Label.fleet]: fleet.metadata.name };
        if (matchesLabels(selector, labels)) return fleet;
      }
    }
    return undefined;
  }

  #tallyOf(key: string): Tally {
    const tally = this.#tallies.get(key) ?? { waiting: 0, wasRefused: false, reportedAt: -Infinity };
    this.#tallies.set(key, tally);
    this.#queue.addAfter(key, Math.min(GAP_MS, tally.reportedAt + GAP_MS - this.context.clock.now()));
    return tally;
  }

  async #report(key: string): Promise<Outcome> {
    const tally = this.#tallies.get(key);
    if (!tally) return SETTLED;
    const { waiting, wasRefused } = tally;
    tally.reportedAt = this.context.clock.now();
    const report = waiting > 0 || wasRefused ? formatDemand(waiting, tally.reportedAt + LIFETIME_MS) : null;
    for (const { metadata } of this.#autoscalersOf(key).values()) {
      if ((metadata.annotations?.[DEMAND_ANNOTATION] ?? null) === report) continue;
      await this.context
        .mirror(FleetAutoscalers)
        .patch(metadata, { metadata: { annotations: { [DEMAND_ANNOTATION]: report } } });
    }
    if (wasRefused) tally.wasRefused = false;
    if (report) return revisit(REFRESH_MS);
    if (tally.waiting === 0 && !tally.wasRefused) this.#tallies.delete(key);
    return SETTLED;
  }
}
