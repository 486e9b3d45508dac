import { type AllocationOutcome, type QueueGauges, telemetry } from "../control/telemetry.ts";
import type { Clock } from "../support/clock.ts";
import { PROCESS_METRICS } from "./definitions.ts";
import { Instruments, NONE, type Recorders } from "./instruments.ts";

type ProcessRecorders = Recorders<typeof PROCESS_METRICS>;

/** Listens to this process's telemetry until `signal` aborts. Returns the function that scrapes. */
export function measureProcess(clock: Clock, signal: AbortSignal): () => Promise<string> {
  const instruments = new Instruments(PROCESS_METRICS, clock);
  const { record } = instruments;
  const queues = new Map<string, QueueGauges>();
  for (const unsubscribe of subscribe(record, queues)) signal.addEventListener("abort", unsubscribe);

  let cpuSeconds = 0;
  const measure = () => {
    for (const queue of queues.values()) measureQueue(record, queue, clock.now());
    const { user, system } = process.cpuUsage();
    const usedSeconds = Math.max(0, (user + system) / 1e6 - cpuSeconds);
    cpuSeconds += usedSeconds;
    record.cpu({}, usedSeconds);
    record.memory({}, process.memoryUsage.rss());
  };
  // Only the names of fleets and clusters come and go.
  return () => instruments.scrape(measure, (labels) => (labels.fleet_name ?? NONE) === NONE);
}

function subscribe(record: ProcessRecorders, queues: Map<string, QueueGauges>): (() => void)[] {
  return [
    telemetry.allocation.subscribe((outcome) =>
      record.allocationDuration(labelsOf(outcome), outcome.durationMs / 1000),
    ),
    telemetry.allocationRetries.subscribe((outcome) =>
      record.allocationRetries(labelsOf(outcome), outcome.retries),
    ),
    telemetry.serversCreated.subscribe(({ count, durationMs, failed }) => {
      const labels = { type: failed ? "error" : NONE, name: String(count), fleet_name: NONE, namespace: "" };
      record.creationDuration(labels, durationMs / 1000);
    }),
    telemetry.apiRequest.subscribe(({ verb, endpoint, statusCode, durationMs }) => {
      record.apiRequests({ verb, status_code: String(statusCode) }, 1);
      record.apiDuration({ verb, endpoint }, durationMs / 1000);
    }),
    telemetry.reconcile.subscribe(({ queue, waitedMs, durationMs, failed }) => {
      queues.set(queue.name, queue);
      const labels = { queue_name: queue.name };
      record.queueItems(labels, 1);
      record.queueRetries(labels, failed ? 1 : 0);
      record.queueLatency(labels, waitedMs / 1000);
      record.queueWork(labels, durationMs / 1000);
    }),
  ];
}

function labelsOf({ fleetName, clusterName, multiCluster, status, scheduling }: AllocationOutcome) {
  return {
    fleet_name: fleetName || NONE,
    cluster_name: clusterName || NONE,
    is_multicluster: String(multiCluster),
    status,
    scheduling_strategy: scheduling,
  };
}

function measureQueue(
  record: ProcessRecorders,
  { name, depth, runningSince }: QueueGauges,
  now: number,
): void {
  const labels = { queue_name: name };
  const seconds = [...runningSince].map((since) => (now - since) / 1000);
  const [longest, total] = [seconds.reduce((a, b) => Math.max(a, b), 0), seconds.reduce((a, b) => a + b, 0)];
  record.queueDepth(labels, depth);
  record.queueLongest(labels, longest);
  record.queueUnfinished(labels, total);
}
