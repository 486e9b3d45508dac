// Every metric. Those under `agones_` have Agones' names, labels and buckets, so its dashboards work.

export interface Definition<Label extends string = string> {
  type: "gauge" | "counter" | "histogram";
  name: string;
  labels: readonly Label[];
  help: string;
  buckets?: number[];
}

const define =
  (type: Definition["type"]) =>
  <Label extends string = never>(
    name: string,
    labels: readonly Label[],
    help: string,
    buckets?: number[],
  ): Definition<Label> => ({ type, name, labels, help, buckets });

const gauge = define("gauge");
const counter = define("counter");
const histogram = define("histogram");

const series = (length: number, valueAt: (index: number) => number) =>
  Array.from({ length }, (_, index) => valueAt(index));

const LATENCY_SECONDS = [0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2, 3];
const STATE_SECONDS = series(15, (power) => 2 ** power);
const SERVERS_PER_NODE = [...series(17, (count) => count), 32, ...series(9, (step) => 40 + 10 * step)].map(
  (count) => Number(`${count}.00001`),
);

const FLEET = ["fleet_name", "namespace"] as const;
const NAMED = ["name", ...FLEET] as const;
const ALLOCATION = [
  "fleet_name",
  "cluster_name",
  "is_multicluster",
  "status",
  "scheduling_strategy",
] as const;
const QUEUE = ["queue_name"] as const;
const TOTALS = "`type` is allocated_count, allocated_capacity, total_count or total_capacity.";

/** Read from the stored objects, by the one process that runs the controllers. */
export const OBJECT_METRICS = {
  servers: gauge("agones_gameservers_count", ["type", ...FLEET], "Servers in the state `type`."),
  statesEntered: counter(
    "agones_gameservers_total",
    ["type", ...FLEET],
    "Times that a server entered the state `type`.",
  ),
  serversAllocated: counter(
    "agones_gameservers_allocations_total",
    FLEET,
    "Times that a server became Allocated.",
  ),
  stateDuration: histogram(
    "agones_gameserver_state_duration",
    ["type", ...FLEET],
    "Seconds that a server spent in the state `type`.",
    STATE_SECONDS,
  ),
  serversEnded: counter(
    "regatta_gameservers_ended_total",
    ["cause", "in_match", ...FLEET],
    "Servers that left service, by cause and by whether they were Allocated.",
  ),
  players: gauge("agones_gameserver_player_connected_total", NAMED, "Players on a server (PlayerTracking)."),
  playerRoom: gauge(
    "agones_gameserver_player_capacity_total",
    NAMED,
    "Free player slots on a server (PlayerTracking).",
  ),
  replicas: gauge(
    "agones_fleets_replicas_count",
    ["name", "namespace", "type"],
    "A Fleet's servers. `type` is total, allocated, ready, reserved or desired.",
  ),
  rollout: gauge(
    "agones_fleet_rollout_percent",
    ["name", "namespace", "type"],
    "Servers of the Fleet's present template (current_replicas), and its size (desired_replicas).",
  ),
  counters: gauge(
    "agones_fleet_counters",
    ["name", "namespace", "counter", "type"],
    `A counter, summed over a Fleet. ${TOTALS}`,
  ),
  lists: gauge(
    "agones_fleet_lists",
    ["name", "namespace", "list", "type"],
    `A list's length, summed over a Fleet. ${TOTALS}`,
  ),
  ableToScale: gauge("agones_fleet_autoscalers_able_to_scale", NAMED, "1 if the last evaluation worked."),
  limited: gauge("agones_fleet_autoscalers_limited", NAMED, "1 if a minimum or maximum set the size."),
  currentReplicas: gauge(
    "agones_fleet_autoscalers_current_replicas_count",
    NAMED,
    "The Fleet's size at the last evaluation.",
  ),
  desiredReplicas: gauge(
    "agones_fleet_autoscalers_desired_replicas_count",
    NAMED,
    "The size that the last evaluation gave.",
  ),
  bufferLimits: gauge(
    "agones_fleet_autoscalers_buffer_limits",
    [...NAMED, "type"],
    "A Buffer policy's bounds. `type` is min or max.",
  ),
  bufferSize: gauge(
    "agones_fleet_autoscalers_buffer_size",
    [...NAMED, "type"],
    "A Buffer policy's buffer. `type` is count or percentage.",
  ),
  nodes: gauge("agones_nodes_count", ["empty"], "Nodes, less those with a taint under `agones.dev/`."),
  nodeStandings: gauge("regatta_nodes", ["standing"], "Nodes that are open, compacting, draining or closed."),
  serversPerNode: histogram(
    "agones_gameservers_node_count",
    [],
    "Servers on each of those nodes, observed at each scrape.",
    SERVERS_PER_NODE,
  ),
};

/** What one process did. Every replica has its own. */
export const PROCESS_METRICS = {
  allocationDuration: histogram(
    "agones_gameserver_allocations_duration_seconds",
    ALLOCATION,
    "Time to answer an allocation. `status` is Allocated, UnAllocated, Contention or error.",
    LATENCY_SECONDS,
  ),
  allocationRetries: histogram(
    "agones_gameserver_allocations_retry_total",
    ALLOCATION,
    "Retries of each allocation that needed any.",
    [1, 2, 3, 4, 5],
  ),
  creationDuration: histogram(
    "agones_gameserver_creation_duration",
    ["type", ...NAMED],
    "Seconds to store a batch of `name` new servers. `type` is none or error.",
    LATENCY_SECONDS,
  ),
  apiRequests: counter(
    "agones_k8s_client_http_request_total",
    ["verb", "status_code"],
    "Requests to the Kubernetes API.",
  ),
  apiDuration: histogram(
    "agones_k8s_client_http_request_duration_seconds",
    ["verb", "endpoint"],
    "Time that the Kubernetes API took to answer.",
    LATENCY_SECONDS,
  ),
  queueDepth: gauge("agones_k8s_client_workqueue_depth", QUEUE, "Objects waiting for a controller."),
  queueLongest: gauge(
    "agones_k8s_client_workqueue_longest_running_processor",
    QUEUE,
    "Seconds that the oldest running reconcile has taken.",
  ),
  queueUnfinished: gauge(
    "agones_k8s_client_workqueue_unfinished_work_seconds",
    QUEUE,
    "Seconds that all running reconciles have taken.",
  ),
  queueItems: counter("agones_k8s_client_workqueue_items_total", QUEUE, "Reconciles."),
  queueRetries: counter("agones_k8s_client_workqueue_retries_total", QUEUE, "Reconciles that failed."),
  queueLatency: histogram(
    "agones_k8s_client_workqueue_latency_seconds",
    QUEUE,
    "Time that an object waited for its reconcile.",
    LATENCY_SECONDS,
  ),
  queueWork: histogram(
    "agones_k8s_client_workqueue_work_duration_seconds",
    QUEUE,
    "Time that a reconcile took.",
    LATENCY_SECONDS,
  ),
  cpu: counter("process_cpu_seconds_total", [], "Processor time used."),
  memory: gauge("process_resident_memory_bytes", [], "Resident memory."),
};
