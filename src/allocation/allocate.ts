import type { AllocationStatus, GameServerAllocation } from "../resources/allocation.ts";

/**
 * What every front calls, with an admitted request. It resolves only once the allocation is stored.
 * `signal` aborts when the caller has left, after which no server is taken for it.
 */
export type Allocate = (request: GameServerAllocation, signal: AbortSignal) => Promise<AllocationStatus>;
