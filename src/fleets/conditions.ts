import type { FleetStatus } from "../resources/fleet.ts";
import type { Condition } from "../resources/meta.ts";
import { timestamp } from "../support/clock.ts";

/** Why a set cannot reach its size. */
export interface Obstacle {
  reason: string;
  message: string;
}

/** Splits `Reason: details`. */
export function obstacleFrom(text: string): Obstacle {
  return { reason: /^\w+(?=:)/.exec(text)?.[0] ?? "Unknown", message: text };
}

export function progressing(obstacle: Obstacle | undefined): Condition {
  return obstacle
    ? { type: "Progressing", status: "False", ...obstacle }
    : { type: "Progressing", status: "True", reason: "NoObstacle" };
}

export function obstacleIn(status: Pick<FleetStatus, "conditions"> | undefined): Obstacle | undefined {
  const found = status?.conditions?.find(
    ({ type, status: holds }) => type === "Progressing" && holds === "False",
  );
  return found && { reason: found.reason ?? "Unknown", message: found.message ?? "" };
}

/** Each keeps its time of transition for as long as it keeps its status. */
export function withTransitionTimes(conditions: Condition[], stored: Condition[] | undefined, now: number) {
  return conditions.map((condition) => {
    const same = stored?.find(({ type, status }) => type === condition.type && status === condition.status);
    return { ...condition, lastTransitionTime: same?.lastTransitionTime ?? timestamp(now) };
  });
}
