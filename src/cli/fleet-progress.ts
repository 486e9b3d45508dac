import type { Fleet } from "../resources/fleet.ts";

export interface FleetProgress {
  desired: number;
  ready: number;
  /** Allocated or Reserved. */
  inUse: number;
  isFilled: boolean;
  /** Why the fleet says that it cannot go on. */
  obstacle?: string;
}

const BAR_WIDTH = 20;

export function progressOf({ metadata, spec, status }: Fleet): FleetProgress {
  const desired = spec.replicas;
  const ready = status?.readyReplicas ?? 0;
  const inUse = (status?.allocatedReplicas ?? 0) + (status?.reservedReplicas ?? 0);
  // Agones' own controller reports no generation.
  const isCurrent = (status?.observedGeneration ?? Infinity) >= (metadata.generation ?? 0);
  // Matches in play are never removed, so they may hold a fleet above its size.
  const size = Math.max(desired, inUse);
  const isRollingOut = status?.conditions?.some(({ reason }) => reason === "RollingOut");
  const isFilled = isCurrent && !isRollingOut && ready + inUse === size && (status?.replicas ?? 0) === size;
  const obstacle = status?.conditions?.find(
    ({ type, status }) => type === "Progressing" && status === "False",
  )?.message;
  return { desired, ready, inUse, isFilled, obstacle: isFilled || !isCurrent ? undefined : obstacle };
}

export function progressLine({ desired, ready, inUse, obstacle }: FleetProgress, withBar: boolean): string {
  const cells = desired === 0 ? BAR_WIDTH : Math.floor(BAR_WIDTH * Math.min(1, (ready + inUse) / desired));
  const bar = withBar ? `${"█".repeat(cells).padEnd(BAR_WIDTH, "░")} ` : "";
  const counts = `${ready} ready${inUse > 0 ? `, ${inUse} in use` : ""}`;
  return `${bar}${ready + inUse}/${desired} (${counts})${obstacle ? `: ${obstacle}` : ""}`;
}
