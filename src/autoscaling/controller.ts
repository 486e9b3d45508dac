import type { Index } from "../control/cache.ts";
import type { Context } from "../control/context.ts";
import { type Recorder, warning } from "../control/events.ts";
import type { Mirror } from "../control/mirror.ts";
import { type Outcome, revisit, SETTLED, WorkQueue } from "../control/work-queue.ts";
import { forecasts } from "../fleets/forecasts.ts";
import { scaledFleetKey } from "../resources/autoscaler-rules.ts";
import type { FleetAutoscaler } from "../resources/autoscaler.ts";
import type { Fleet } from "../resources/fleet.ts";
import { FleetAutoscalers, Fleets, GameServers } from "../resources/kinds.ts";
import { isDeleting, keyOf } from "../resources/meta.ts";
import { timestamp } from "../support/clock.ts";
import { sameJson } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import type { Answer } from "./decision.ts";
import { removableServers } from "./removable.ts";
import { type Report, reportAnswer, reportFailure, reportNoFleet, reportRival } from "./report.ts";
import { Scaler } from "./scaler.ts";

export async function startAutoscalers(context: Context): Promise<void> {
  await context.synced(FleetAutoscalers, Fleets, GameServers);
  if (!context.signal.aborted) new AutoscalerController(context).start();
}

const seniorityOf = ({ metadata }: FleetAutoscaler) => `${metadata.creationTimestamp} ${metadata.name}`;

class AutoscalerController {
  readonly #autoscalers: Mirror<FleetAutoscaler>;
  readonly #fleets: Mirror<Fleet>;
  readonly #byFleet: Index<FleetAutoscaler>;
  /** For each autoscaler that has its Fleet, while neither is being deleted. */
  readonly #scalers = new Map<string, Scaler>();
  readonly #queue: WorkQueue;
  readonly #record: Recorder;

  constructor(private readonly context: Context) {
    this.#autoscalers = context.mirror(FleetAutoscalers);
    this.#fleets = context.mirror(Fleets);
    this.#byFleet = this.#autoscalers.index(scaledFleetKey);
    this.#record = context.events.recorder("fleetautoscaler-controller");
    // With a limit, enough slow webhooks would take every slot and hold up the other Fleets.
    this.#queue = new WorkQueue(context, {
      name: "autoscalers",
      concurrency: Infinity,
      reconcile: (key) => this.#reconcile(key),
    });
  }

  start(): void {
    this.#autoscalers.subscribe((before, after) => {
      const isSpecGone = before !== undefined && !sameJson(before.spec, after?.spec);
      if (isSpecGone) this.#drop(keyOf(before.metadata));
      if (after) this.#track(after, isSpecGone);
    });
    this.#fleets.subscribe((_before, _after, { metadata }) => {
      this.#byFleet(keyOf(metadata)).forEach((autoscaler) => this.#track(autoscaler, false));
    });
    this.context.shared(forecasts).sizeOf = (fleet) => {
      const [key, ...rivals] = this.#byFleet(keyOf(fleet.metadata)).keys();
      return rivals.length > 0 ? undefined : this.#scalers.get(key ?? "")?.foresee(fleet);
    };
    this.context.signal.addEventListener("abort", () => this.#scalers.forEach((_, key) => this.#drop(key)));
  }

  #track(autoscaler: FleetAutoscaler, isEdit: boolean): void {
    const { settings, clock, log, signal } = this.context;
    const key = keyOf(autoscaler.metadata);
    const fleet = this.#fleets.get(scaledFleetKey(autoscaler));
    const scaler = this.#scalers.get(key);
    const onChange = () => this.#queue.add(key);
    if (!fleet || isDeleting(fleet) || isDeleting(autoscaler) || signal.aborted) this.#drop(key);
    else if (scaler) return scaler.update(autoscaler, fleet);
    else
      this.#scalers.set(
        key,
        new Scaler(autoscaler, fleet, { gates: settings.gates, clock, log, isEdit, onChange }),
      );
    onChange();
  }

  #drop(key: string): void {
    this.#scalers.get(key)?.stop();
    this.#scalers.delete(key);
  }

  async #reconcile(key: string): Promise<Outcome> {
    const autoscaler = this.#autoscalers.get(key);
    const scaler = this.#scalers.get(key);
    if (!autoscaler) return SETTLED;
    if (!scaler) {
      if (!this.#fleets.get(scaledFleetKey(autoscaler)))
        await this.#publish(autoscaler, reportNoFleet(autoscaler));
      return SETTLED;
    }
    const { pace } = scaler;
    if (pace.waitMs > 0) return revisit(pace.waitMs);
    await (pace.isDue
      ? pace.run(() => this.#evaluate(autoscaler, scaler))
      : this.#refill(autoscaler, scaler));
    return SETTLED;
  }

  async #evaluate(autoscaler: FleetAutoscaler, scaler: Scaler): Promise<void> {
    const answer = await scaler
      .evaluate(() => removableServers(this.context, scaler.fleet))
      .catch((error) => ({ kind: "failed" as const, cause: messageOf(error) }));
    // A webhook can take seconds, in which the policy or the Fleet may have been changed or replaced.
    if (scaler.isStopped) return;
    if (answer.kind === "failed") return this.#publish(autoscaler, reportFailure(autoscaler, answer.cause));
    const rival = answer.kind !== "inactive" && this.#rivalOf(autoscaler);
    if (rival) return this.#publish(autoscaler, reportRival(autoscaler, rival));
    await this.#apply(autoscaler, scaler.fleet, answer);
  }

  async #refill(autoscaler: FleetAutoscaler, scaler: Scaler): Promise<void> {
    const decision = scaler.refill();
    if (!decision || this.#rivalOf(autoscaler)) return;
    scaler.pace.acted();
    await this.#apply(autoscaler, scaler.fleet, decision);
  }

  /** Two autoscalers on one Fleet would undo each other's work, so the oldest that has an answer wins. */
  #rivalOf(autoscaler: FleetAutoscaler): FleetAutoscaler | undefined {
    return [...this.#byFleet(scaledFleetKey(autoscaler)).values()].find(
      (other) =>
        other.status?.lastAppliedPolicy && !isDeleting(other) && seniorityOf(other) < seniorityOf(autoscaler),
    );
  }

  async #apply(autoscaler: FleetAutoscaler, fleet: Fleet, answer: Answer): Promise<void> {
    if (answer.kind === "size" && answer.replicas !== fleet.spec.replicas) {
      // Unguarded, since a busy Fleet's status changes all the time and only this one field is ours.
      await this.#fleets.patch(fleet.metadata, { spec: { replicas: answer.replicas } }).catch((error) => {
        const message = `Could not scale fleet ${fleet.metadata.name}: ${messageOf(error)}`;
        this.#record(autoscaler, warning("AutoScalingFleetError", message));
        throw error;
      });
    }
    await this.#publish(
      autoscaler,
      reportAnswer(autoscaler, fleet, answer, timestamp(this.context.clock.now())),
    );
  }

  async #publish(autoscaler: FleetAutoscaler, { status, notes }: Report): Promise<void> {
    for (const note of notes) this.#record(autoscaler, note);
    if (sameJson(autoscaler.status, status)) return;
    await this.#autoscalers.patch(autoscaler.metadata, { status }, "status");
  }
}
