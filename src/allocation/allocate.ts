import type { AllocationOutcome } from "../control/telemetry.ts";
import type {
  AllocationSpec,
  AllocationStatus,
  GameServerAllocation,
  Refused,
} from "../resources/allocation.ts";
import { Label } from "../resources/names.ts";
import type { Call } from "../rpc/call.ts";

/**
 * What every front calls, with an admitted request. It resolves only once the allocation is stored, and takes
 * no server for a caller that has left. It rejects with an `RpcError`.
 */
export type Allocate = (request: GameServerAllocation, call: Call) => Promise<AllocationStatus>;

export function refused(state: Refused["state"], message: string): Refused {
  return { state, gameServerName: "", source: "", message };
}

/** For metrics. `status` is undefined for a request that failed. */
export function outcomeOf(spec: AllocationSpec, status: AllocationStatus | undefined): AllocationOutcome {
  const found = status?.state === "Allocated" ? status : undefined;
  return {
    fleetName: found?.metadata.labels?.[Label.fleet],
    clusterName: found?.source,
    multiCluster: spec.multiClusterSetting?.enabled === true,
    scheduling: spec.scheduling,
    status: status?.state ?? "error",
  };
}
