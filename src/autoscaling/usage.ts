import { scaleToZeroAfterMs } from "../resources/autoscaler-rules.ts";
import type { FleetAutoscaler } from "../resources/autoscaler.ts";
import { demandOn } from "../resources/demand.ts";
import type { Fleet } from "../resources/fleet.ts";
import { formatAge } from "../support/duration.ts";
import { own, sameJson } from "../support/json.ts";
import type { Answer, Load } from "./decision.ts";

interface Sighting {
  autoscaler: FleetAutoscaler;
  fleet: Fleet;
  /** Requests that wait for the Fleet: 0 if one was only refused, undefined if none has asked lately. */
  demand: number | undefined;
  at: number;
}

const allocatedIn = ({ status }: Fleet) => status?.allocatedReplicas ?? 0;
const allocationsOf = ({ status }: Fleet) => status?.allocations ?? 0;
const isBusy = ({ fleet, demand }: Sighting) =>
  demand !== undefined || allocatedIn(fleet) + (fleet.status?.reservedReplicas ?? 0) > 0;

/** How much one Fleet is being asked for, and when it last was. */
export class Usage {
  #last: Sighting;
  #usedAt: number;
  /** The Fleet's Allocated servers when the allocator last said how many requests wait. */
  #allocatedAtReport: number;

  constructor(autoscaler: FleetAutoscaler, fleet: Fleet, now: number) {
    this.#last = { autoscaler, fleet, demand: demandOn(autoscaler, now), at: now };
    // A Fleet that is found at zero stays there, so that a restart wakes nothing.
    this.#usedAt = fleet.spec.replicas === 0 && !isBusy(this.#last) ? -Infinity : now;
    this.#allocatedAtReport = allocatedIn(fleet);
  }

  /** Takes in the present state, and says what has risen since the last one. */
  update(autoscaler: FleetAutoscaler, fleet: Fleet, now: number): "requests" | "use" | undefined {
    const before = this.#last;
    const after = (this.#last = { autoscaler, fleet, demand: demandOn(autoscaler, now), at: now });
    // A short match can come and go between two sightings, leaving only the count of allocations.
    if (isBusy(before) || isBusy(after) || allocationsOf(fleet) > allocationsOf(before.fleet))
      this.#usedAt = now;
    if (!sameJson(before.autoscaler.metadata.annotations, autoscaler.metadata.annotations)) {
      this.#allocatedAtReport = allocatedIn(fleet);
    }
    return whatRose(before, after);
  }

  /** Servers allocated since the allocator's report went to waiting requests, which must not count twice. */
  get load(): Load {
    const { fleet, demand = 0 } = this.#last;
    const served = Math.max(0, allocatedIn(fleet) - this.#allocatedAtReport);
    return { fleet, waiting: Math.max(0, demand - served) };
  }

  get isIdle(): boolean {
    const afterMs = scaleToZeroAfterMs(this.#last.autoscaler);
    return afterMs !== undefined && !isBusy(this.#last) && this.#last.at - this.#usedAt >= afterMs;
  }

  /** Lays `regatta/scale-to-zero-after` over a policy's answer. */
  withScaleToZero(answer: Answer): Answer {
    const { autoscaler, fleet, demand } = this.#last;
    const afterMs = scaleToZeroAfterMs(autoscaler);
    if (afterMs === undefined || (answer.kind === "size" && answer.isScheduled)) return answer;
    const entry = answer.kind === "inactive" ? undefined : answer.entry;
    if (this.isIdle) {
      const reason = `unused for ${formatAge(afterMs)} or more, so at zero until a request comes`;
      return { kind: "size", replicas: 0, reason, entry };
    }
    // A policy that names no size would leave the Fleet at the zero that it never asked for.
    if (answer.kind !== "size" && fleet.spec.replicas === 0 && demand !== undefined) {
      return { kind: "size", replicas: Math.max(1, demand), reason: "woken by a request", entry };
    }
    return answer;
  }
}

/** Other changes, such as a manual resize, wait for the interval. */
function whatRose(before: Sighting, after: Sighting): "requests" | "use" | undefined {
  if ((after.demand ?? -1) > (before.demand ?? -1)) return "requests";
  const [was, is] = [before.fleet.status, after.fleet.status];
  const countRose = (measure: "counters" | "lists") =>
    Object.entries(is?.[measure] ?? {}).some(
      ([key, { count }]) => count > (own(was?.[measure], key)?.count ?? 0),
    );
  const serversRose = allocatedIn(after.fleet) > allocatedIn(before.fleet);
  return serversRose || countRose("counters") || countRose("lists") ? "use" : undefined;
}
