import { type Allocate, outcomeOf } from "../allocation/allocate.ts";
import { type AllocatorOptions, startAllocator } from "../allocation/allocator.ts";
import { withMultiCluster } from "../allocation/multi-cluster/multi-cluster.ts";
import type { RemoteLimits } from "../allocation/multi-cluster/remote.ts";
import type { Context } from "../control/context.ts";
import { telemetry } from "../control/telemetry.ts";
import type { AllocationStatus } from "../resources/allocation.ts";

/** Allocation in this cluster and across clusters, measured. The context's signal stops it. */
export async function startAllocation(
  context: Context,
  options: AllocatorOptions & { remote?: RemoteLimits } = {},
): Promise<Allocate> {
  const allocate = await withMultiCluster(context, await startAllocator(context, options), options.remote);
  return async (request, call) => {
    const startedAt = performance.now();
    let status: AllocationStatus | undefined;
    try {
      return (status = await allocate(request, call));
    } finally {
      telemetry.allocation.publish({
        ...outcomeOf(request.spec, status),
        durationMs: performance.now() - startedAt,
      });
    }
  };
}
