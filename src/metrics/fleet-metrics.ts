import { setsOfFleet } from "../fleets/sets-of-fleet.ts";
import type { FleetAutoscaler } from "../resources/autoscaler.ts";
import type { Fleet, GameServerSet, Totals } from "../resources/fleet.ts";
import type { Int64 } from "../support/int64.ts";
import type { ObjectRecorders } from "./server-metrics.ts";

/** Records one series for each value of the label `type`. */
function byType<Labels>(
  record: (labels: Labels & { type: string }, value: Int64) => void,
  labels: Labels,
  values: Record<string, Int64 | undefined>,
): void {
  for (const [type, value] of Object.entries(values)) record({ ...labels, type }, value ?? 0);
}

const typesOf = (totals: Totals) => ({
  allocated_count: totals.allocatedCount,
  allocated_capacity: totals.allocatedCapacity,
  total_count: totals.count,
  total_capacity: totals.capacity,
});

export function measureFleet(record: ObjectRecorders, fleet: Fleet, sets: GameServerSet[]): void {
  const { metadata, spec, status } = fleet;
  const labels = { name: metadata.name, namespace: metadata.namespace ?? "" };
  byType(record.replicas, labels, {
    total: status?.replicas,
    allocated: status?.allocatedReplicas,
    ready: status?.readyReplicas,
    reserved: status?.reservedReplicas,
    desired: spec.replicas,
  });
  const { active } = setsOfFleet(fleet, sets);
  byType(record.rollout, labels, {
    current_replicas: active?.status?.replicas,
    desired_replicas: spec.replicas,
  });
  for (const [counter, totals] of Object.entries(status?.counters ?? {})) {
    byType(record.counters, { ...labels, counter }, typesOf(totals));
  }
  for (const [list, totals] of Object.entries(status?.lists ?? {})) {
    byType(record.lists, { ...labels, list }, typesOf(totals));
  }
}

export function measureAutoscaler(
  record: ObjectRecorders,
  { metadata, spec, status }: FleetAutoscaler,
): void {
  const labels = { name: metadata.name, fleet_name: spec.fleetName, namespace: metadata.namespace ?? "" };
  record.ableToScale(labels, status?.ableToScale ? 1 : 0);
  record.limited(labels, status?.scalingLimited ? 1 : 0);
  record.currentReplicas(labels, status?.currentReplicas ?? 0);
  record.desiredReplicas(labels, status?.desiredReplicas ?? 0);

  const { type, buffer } = spec.policy;
  if (type !== "Buffer" || !buffer) return;
  const { minReplicas: min, maxReplicas: max, bufferSize: size } = buffer;
  byType(record.bufferLimits, labels, { min, max });
  byType(
    record.bufferSize,
    labels,
    typeof size === "string" ? { percentage: parseInt(size) } : { count: size },
  );
}
