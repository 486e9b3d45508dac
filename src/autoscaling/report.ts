// What an evaluation says on the FleetAutoscaler: its status and its events.
import { normal, type Note, warning } from "../control/events.ts";
import type { FleetAutoscaler, FleetAutoscalerStatus } from "../resources/autoscaler.ts";
import type { Fleet } from "../resources/fleet.ts";
import type { Answer } from "./decision.ts";

export interface Report {
  status: FleetAutoscalerStatus;
  notes: Note[];
}

const REASON_LENGTH_MAX = 1024;

function unable({ status }: FleetAutoscaler, reason: string, notes: Note[]): Report {
  return {
    status: {
      currentReplicas: 0,
      desiredReplicas: 0,
      ableToScale: false,
      scalingLimited: false,
      lastScaleTime: status?.lastScaleTime,
      lastAppliedPolicy: "",
      reason: reason.slice(0, REASON_LENGTH_MAX),
    },
    notes,
  };
}

export function reportNoFleet(autoscaler: FleetAutoscaler): Report {
  const reason = `there is no Fleet named ${autoscaler.spec.fleetName}`;
  return unable(autoscaler, reason, [warning("FailedGetFleet", reason)]);
}

export function reportRival(autoscaler: FleetAutoscaler, rival: FleetAutoscaler): Report {
  const reason = `the older FleetAutoscaler ${rival.metadata.name} is scaling Fleet ${autoscaler.spec.fleetName}`;
  return unable(autoscaler, reason, [warning("FleetAlreadyScaled", reason)]);
}

export function reportFailure(autoscaler: FleetAutoscaler, cause: string): Report {
  // Clients match on this text.
  const message = `Error calculating desired fleet size on FleetAutoscaler ${autoscaler.metadata.name}. Error: ${cause}`;
  const notes = [warning("FleetAutoscaler", message)];
  if (autoscaler.spec.policy.type === "Chain")
    notes.push(warning("ChainPolicy", "No entry answered; ID: Unknown"));
  return unable(autoscaler, cause, notes);
}

/** `fleet` is as it was before the answer was applied, at the time `now`. */
export function reportAnswer(autoscaler: FleetAutoscaler, fleet: Fleet, answer: Answer, now: string): Report {
  const { name } = fleet.metadata;
  const { status: last, spec } = autoscaler;
  const { replicas = fleet.spec.replicas, limit } = answer.kind === "size" ? answer : {};
  const entry = answer.kind === "inactive" ? undefined : answer.entry;
  const applied = entry ? `Chain:${entry.id}:${entry.type}` : spec.policy.type;
  const isResized = replicas !== fleet.spec.replicas;

  const notes = entry?.failures.map((failure) => warning("ChainPolicy", failure)) ?? [];
  if (entry && applied !== last?.lastAppliedPolicy) {
    notes.push(normal("ChainPolicy", `Applying entry "${entry.id}", of type ${entry.type}`));
  }
  if (isResized) {
    notes.push(
      normal(
        "AutoScalingFleet",
        `Scaling fleet ${name} from ${fleet.spec.replicas} to ${replicas}: ${answer.reason}`,
      ),
    );
  }
  if (limit && (isResized || !last?.scalingLimited)) {
    notes.push(
      warning("ScalingLimited", `Scaling fleet ${name} was limited to ${limit} size of ${replicas}`),
    );
  }
  return {
    status: {
      currentReplicas: fleet.status?.replicas ?? 0,
      desiredReplicas: replicas,
      ableToScale: true,
      scalingLimited: limit !== undefined,
      lastScaleTime: isResized ? now : last?.lastScaleTime,
      lastAppliedPolicy: answer.kind === "inactive" ? "" : applied,
      reason: answer.reason,
    },
    notes,
  };
}
