import { intervalSeconds, scaleDownDelayMs } from "../resources/autoscaler-rules.ts";
import type { FleetAutoscaler } from "../resources/autoscaler.ts";
import type { Fleet } from "../resources/fleet.ts";
import type { Answer, Decision, Evaluate, FleetView, Load, Surroundings } from "./decision.ts";
import { Pace } from "./pace.ts";
import { preparePolicy } from "./policy.ts";
import { RecentPeak } from "./recent-peak.ts";
import { Usage } from "./usage.ts";

export interface ScalerOptions extends Omit<Surroundings, "signal"> {
  /** Whether this spec is a user's edit, which takes effect at once whatever the scale-down delay. */
  isEdit: boolean;
  /** Asks for a reconcile. */
  onChange: () => void;
}

/** One version of an autoscaler's spec on one Fleet: its policy, its pace and its recent answers. */
export class Scaler {
  readonly pace: Pace;
  readonly #stopped = new AbortController();
  readonly #evaluate: Evaluate;
  readonly #usage: Usage;
  readonly #peak = new RecentPeak();
  #autoscaler: FleetAutoscaler;
  #lastDecision: Decision | undefined;

  constructor(
    autoscaler: FleetAutoscaler,
    fleet: Fleet,
    private readonly options: ScalerOptions,
  ) {
    const { clock, isEdit, onChange } = options;
    this.#autoscaler = autoscaler;
    this.#evaluate = preparePolicy(autoscaler.spec.policy, { ...options, signal: this.#stopped.signal });
    this.#usage = new Usage(autoscaler, fleet, clock.now());
    this.pace = new Pace(clock, intervalSeconds(autoscaler.spec) * 1000, onChange);
    // After a restart, the Fleet's size is all that is left of what was asked for before it.
    if (!isEdit) this.#peak.add(fleet.spec.replicas, clock.now());
  }

  get isStopped(): boolean {
    return this.#stopped.signal.aborted;
  }

  get fleet(): Fleet {
    return this.#usage.load.fleet;
  }

  /** Takes in a change to either object, and asks for whatever work it calls for. */
  update(autoscaler: FleetAutoscaler, fleet: Fleet): void {
    const wasIdle = this.#usage.isIdle;
    const rose = this.#usage.update(autoscaler, fleet, this.options.clock.now());
    this.#autoscaler = autoscaler;
    const canRefill = this.#lastDecision?.refill !== undefined;
    if ((wasIdle && !this.#usage.isIdle) || (rose === "requests" && !canRefill)) this.pace.wake();
    else if (rose) this.options.onChange();
  }

  async evaluate(removable: FleetView["removable"]): Promise<Answer> {
    // Time has passed, in which the allocator's report may have run out.
    this.#usage.update(this.#autoscaler, this.fleet, this.options.clock.now());
    try {
      const answer = await this.#evaluate({ ...this.#usage.load, removable });
      const final = this.#usage.withScaleToZero(answer.kind === "size" ? this.#withDelay(answer) : answer);
      this.#lastDecision = final.kind === "size" ? final : undefined;
      this.pace.failures = 0;
      return final;
    } catch (error) {
      this.#lastDecision = undefined;
      this.pace.failures++;
      throw error;
    }
  }

  /** Between evaluations a Fleet only grows, by the policy that last answered, if that needs only the status. */
  refill(): Decision | undefined {
    const wanted = this.#wanted(this.#usage.load);
    if (wanted) this.#peak.add(wanted.replicas, this.options.clock.now());
    return wanted && wanted.replicas > this.fleet.spec.replicas ? wanted : undefined;
  }

  /** The size that the next evaluation will leave `fleet` at, if that can be told without one. */
  foresee(fleet: Fleet): number | undefined {
    const wanted = this.#wanted({ ...this.#usage.load, fleet });
    return wanted && Math.max(wanted.replicas, this.#held());
  }

  stop(): void {
    this.pace.stop();
    this.#stopped.abort();
  }

  #wanted(load: Load): Decision | undefined {
    const last = this.#lastDecision;
    try {
      return last?.refill && { kind: "size", ...last.refill(load), entry: last.entry };
    } catch {
      // The next evaluation meets the same fault, and reports it or moves down the chain.
      return undefined;
    }
  }

  /** The scale-down delay keeps a Fleet at the largest size that was asked for within it. */
  #held(): number {
    const peak = this.#peak.within(scaleDownDelayMs(this.#autoscaler), this.options.clock.now());
    return Math.min(this.fleet.spec.replicas, peak);
  }

  #withDelay(decision: Decision): Decision {
    const held = this.#held();
    this.#peak.add(decision.replicas, this.options.clock.now());
    if (held <= decision.replicas) return decision;
    const reason = `${decision.reason}; the scale-down delay holds off a shrink to ${decision.replicas}`;
    return { ...decision, replicas: held, limit: undefined, reason };
  }
}
