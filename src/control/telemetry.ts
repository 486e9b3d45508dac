// Measurements are published on diagnostics channels, so code that is measured imports no metrics library.
import { channel } from "node:diagnostics_channel";

export interface Topic<T> {
  publish(measurement: T): void;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (measurement: T) => void): () => void;
}

function topic<T>(name: string): Topic<T> {
  const line = channel(`regatta.${name}`);
  return {
    publish: (measurement) => line.publish(measurement),
    subscribe(listener) {
      const forward = (measurement: unknown) => listener(measurement as T);
      line.subscribe(forward);
      return () => line.unsubscribe(forward);
    },
  };
}

export interface QueueGauges {
  name: string;
  depth: number;
  /** When each running reconcile began. */
  runningSince: Iterable<number>;
}

export interface AllocationOutcome {
  fleetName: string | undefined;
  clusterName: string | undefined;
  multiCluster: boolean;
  scheduling: string;
  status: "Allocated" | "UnAllocated" | "Contention" | "error";
}

export const telemetry = {
  apiRequest: topic<{ verb: string; endpoint: string; statusCode: number; durationMs: number }>(
    "api-request",
  ),
  reconcile: topic<{ queue: QueueGauges; waitedMs: number; durationMs: number; failed: boolean }>(
    "reconcile",
  ),
  serversCreated: topic<{ count: number; durationMs: number; failed: boolean }>("servers-created"),
  allocation: topic<AllocationOutcome & { durationMs: number }>("allocation"),
  allocationRetries: topic<AllocationOutcome & { retries: number }>("allocation-retries"),
};
