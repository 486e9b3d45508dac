// The one table of the chart's values. values.yaml, its schema and the reference page are made from it.
import { DEFAULT_SETTINGS } from "../../src/resources/settings.ts";

export type Value = [path: string, fallback: unknown, description: string, schema?: object];

const PORT = { type: "integer", minimum: 1, maximum: 65_535 };
const POSITIVE = { type: "integer", minimum: 1 };
const AMOUNT = { type: ["integer", "string"] };
const QUANTITY = { type: ["number", "string"], pattern: "^[0-9]+([.][0-9]+)?([KMGT]i|[mkMGT])?$" };
const DURATION = { pattern: "^([0-9]+([.][0-9]+)?(ms|s|m|h))+$" };
const STRINGS = { items: { type: "string", minLength: 1 }, uniqueItems: true };
const PORT_RANGE = { type: "array", items: PORT, minItems: 2, maxItems: 2 };
const SYSTEM_NODES = {
  key: "agones.dev/agones-system",
  operator: "Equal",
  value: "true",
  effect: "NoExecute",
};

const under = (prefix: string, values: Value[]) =>
  values.map(([path, ...rest]): Value => [`${prefix}.${path}`, ...rest]);

const workload = (replicas: number, hasBudget: boolean): Value[] => [
  ["replicas", replicas, "Pods to run.", { minimum: 0 }],
  ["resources", {}, "Requests and limits."],
  ["nodeSelector", {}, "For the Pods."],
  ["tolerations", [SYSTEM_NODES], "For the Pods."],
  ["affinity", {}, "Replaces the preference for nodes labelled `agones.dev/agones-system`."],
  ["topologySpreadConstraints", [], "For the Pods."],
  ["labels", {}, "For the Pods."],
  ["annotations", {}, "For the Pods."],
  ["env", [], "Further environment variables."],
  ["updateStrategy", {}, "Default: a new Pod is ready before an old one stops."],
  ["pdb.enabled", hasBudget, "A disruption budget, when there is more than one replica."],
  ["pdb.minAvailable", 1, "For the budget.", AMOUNT],
  ["pdb.maxUnavailable", "", "Replaces `minAvailable`.", AMOUNT],
  ["healthCheck.initialDelaySeconds", 0, "For the liveness probe."],
  ["healthCheck.periodSeconds", 10, "For the liveness probe."],
  ["healthCheck.timeoutSeconds", 5, "For the liveness probe."],
  ["healthCheck.failureThreshold", 6, "For the liveness probe."],
];

const service: Value[] = [
  ["serviceType", "LoadBalancer", "The Service's type.", { enum: ["LoadBalancer", "NodePort", "ClusterIP"] }],
  ["externalTrafficPolicy", "Cluster", "For the Service.", { enum: ["Cluster", "Local"] }],
  ["loadBalancerIP", "", "For the Service."],
  ["loadBalancerSourceRanges", [], "For the Service."],
  ["ipFamilyPolicy", "", "For the Service."],
  ["ipFamilies", [], "For the Service."],
  ["annotations", {}, "For the Service."],
];

const allocatorPort = (portName: string): Value[] => [
  ["enabled", true, "Serves this protocol."],
  ["port", 443, "The Service's port. REST and gRPC share a listener when their ports are equal.", PORT],
  ["portName", portName, "The port's name."],
  ["targetPort", 8443, "The container's port.", PORT],
  ["nodePort", 0, "For a NodePort Service. 0 lets Kubernetes choose."],
  ["appProtocol", "", "For the Service's port."],
];

const pingService = (port: number): Value[] => [
  ["expose", true, "Creates the Service."],
  ["port", port, "The Service's port.", PORT],
  ["nodePort", 0, "For a NodePort Service. 0 lets Kubernetes choose."],
  ...service,
];

const registrations = ["allocationApiService", "validatingWebhook", "mutatingWebhook"].flatMap((name) =>
  under(name, [
    ["annotations", {}, "For this registration, such as cert-manager's `inject-ca-from`."],
    ["disableCaBundle", false, "Leaves its `caBundle` to someone else."],
  ]),
);

export const VALUES: Value[] = [
  ...under("regatta", [
    ["image.repository", "", "Required: where you pushed the image. It runs every role and the SDK sidecar."],
    ["image.tag", "", "Default: the chart's version."],
    ["image.pullPolicy", "IfNotPresent", "For the image.", { enum: ["Always", "IfNotPresent", "Never"] }],
    ["image.pullSecret", "", "A Secret of this name must be in the game namespaces too."],
    ["allocator.hosts", [], "Further DNS names and addresses for the allocator's certificate.", STRINGS],
    ["allocator.apiPort", 8444, "The container's port for the GameServerAllocation API.", PORT],
    ["allocator.peerPort", 8445, "The container's port on which replicas reach the writer.", PORT],
    [
      "restrictSdkAccount",
      true,
      "An admission policy that confines the SDK's account to its own GameServer.",
    ],
    ["flowSchema", true, "Keeps leader election ahead of other requests in a busy API server."],
    [
      "drainSeconds",
      5,
      "How long a stopping Pod serves on, while it is taken out of its Services.",
      { minimum: 0 },
    ],
  ]),
  ...under("gameservers", [
    [
      "namespaces",
      ["default"],
      "Each gets the SDK account, the budget and a client certificate. They must exist.",
      STRINGS,
    ],
    ["minPort", 7000, "The start of the `default` port range.", PORT],
    ["maxPort", 8000, "Its end, inclusive.", PORT],
    [
      "additionalPortRanges",
      {},
      "`name: [min, max]`. Ranges must not overlap.",
      { additionalProperties: PORT_RANGE },
    ],
    [
      "podPreserveUnknownFields",
      false,
      "Stores Pod templates unchecked, for fields newer than this release.",
    ],
    ["selectableFields", [".status.state", ".status.nodeName"], "For `--field-selector` on GameServers."],
    ["lists.maxItems", DEFAULT_SETTINGS.listItemsMax, "The most values in one list.", POSITIVE],
  ]),
  ...under("agones", [
    ["featureGates", "", "Such as `PlayerTracking=true&SidecarContainers=false`. See [gates](gates.md)."],
    [
      "cloudProduct",
      "auto",
      "`auto` looks for Autopilot's own webhooks.",
      { enum: ["auto", "generic", "gke-autopilot"] },
    ],
    ["crds.install", true, "Installs the CRDs. Uninstalling never removes them."],
    ["rbacEnabled", true, "Creates roles and bindings."],
    ["registerServiceAccounts", true, "Creates the service accounts."],
    ["registerWebhooks", true, "Registers admission."],
    ["registerApiService", true, "Registers the GameServerAllocation API."],
    ["createPriorityClass", true, "Creates the priority class."],
    ["priorityClassName", "agones-system", "For Regatta's own Pods."],
    ["requireDedicatedNodes", false, "Runs them only on nodes labelled `agones.dev/agones-system`."],
    ["metrics.prometheusEnabled", true, "Serves `/metrics`."],
    ["metrics.prometheusServiceDiscovery", true, "Puts `prometheus.io/` annotations on the Pods."],
    ["metrics.serviceMonitor.enabled", false, "Creates a ServiceMonitor for the Prometheus Operator."],
    ["metrics.serviceMonitor.interval", "30s", "Between scrapes."],
    ["metrics.serviceMonitor.additionalLabels", {}, "For the ServiceMonitor."],
    ["serviceaccount.controller.name", "agones-controller", "Also its ClusterRole's name."],
    ["serviceaccount.controller.annotations", {}, "For the account."],
    ["serviceaccount.allocator.name", "agones-allocator", "The allocator's account."],
    ["serviceaccount.allocator.annotations", {}, "For the account."],
    ["serviceaccount.allocator.labels", {}, "For the account."],
    ["serviceaccount.sdk.name", "agones-sdk", "Also its ClusterRole's name."],
    ["serviceaccount.sdk.annotations", {}, "For the account, keyed by namespace."],
    ["image.controller.pullSecret", "", "Used when `regatta.image.pullSecret` is empty."],
    ["image.sdk.cpuRequest", "30m", "For the sidecar.", QUANTITY],
    ["image.sdk.cpuLimit", 0, "For the sidecar. 0 sets none.", QUANTITY],
    ["image.sdk.memoryRequest", 0, "For the sidecar. 0 sets none.", QUANTITY],
    ["image.sdk.memoryLimit", 0, "For the sidecar. 0 sets none; one below its need is refused.", QUANTITY],
    ["image.sdk.alwaysPull", false, "Pulls the image for every game server."],
    ["extensions.hostNetwork", false, "Puts controllers and allocators on the nodes' network."],
    ["extensions.webhooks.port", 8081, "The controller's port for admission.", PORT],
    ["extensions.disableSecret", false, "The same as `agones.controller.disableSecret`."],
    ["extensions.customCertSecretPath", [], "The same as `agones.controller.customCertSecretPath`."],
    ...under("extensions", registrations),
  ]),
  ...under("agones.controller", [
    ...workload(2, true),
    ["logLevel", "info", "`debug`, `info`, `warn` or `error`."],
    ["http.port", 8080, "For probes and metrics.", PORT],
    ["safeToEvict", false, "Lets the cluster autoscaler evict a lone controller."],
    [
      "maxGameServerCreationsPerBatch",
      DEFAULT_SETTINGS.createsPerRound,
      "For one set, in a round.",
      POSITIVE,
    ],
    [
      "maxGameServerDeletionsPerBatch",
      DEFAULT_SETTINGS.removalsPerRound,
      "For one set, in a round.",
      POSITIVE,
    ],
    [
      "maxPodPendingCount",
      DEFAULT_SETTINGS.startingMax,
      "A set waits while this many are starting.",
      POSITIVE,
    ],
    ["generateTLS", true, "Makes the certificate for admission and the GameServerAllocation API."],
    ["tlsCert", "", "Your own, in PEM, when `generateTLS` is off."],
    ["tlsKey", "", "Its key."],
    ["disableSecret", false, "Uses a Secret `RELEASE-agones-cert` that you or cert-manager provide."],
    [
      "customCertSecretPath",
      [],
      "That Secret's keys, as `{key, path}` with the paths `server.crt` and `server.key`.",
    ],
    ...registrations,
  ]),
  ...under("agones.allocator", [
    ["install", true, "Serves gRPC and REST. The Pods run regardless, for the GameServerAllocation API."],
    ...workload(2, true),
    ["logLevel", "info", "`debug`, `info`, `warn` or `error`."],
    ["readiness.initialDelaySeconds", 0, "For the readiness probe."],
    ["readiness.periodSeconds", 3, "For the readiness probe."],
    ["readiness.failureThreshold", 3, "For the readiness probe."],
    ["service.name", "agones-allocator", "The Service's name."],
    ["service.clusterIP", "", "For the Service."],
    ...under("service", service),
    ...under("service.http", allocatorPort("https")),
    ["service.http.unallocatedStatusCode", 429, "The answer when no server matches."],
    ...under("service.grpc", allocatorPort("grpc")),
    ["serviceMetrics.name", "agones-allocator-metrics-service", "The metrics Service's name."],
    ["serviceMetrics.annotations", {}, "For that Service."],
    ["serviceMetrics.http.port", 8080, "For probes and metrics.", PORT],
    ["serviceMetrics.http.portName", "http", "That port's name in the Service."],
    ["generateTLS", true, "Makes `allocator-tls` and `allocator-tls-ca` if they are absent."],
    ["tlsCert", "", "Your own, in PEM, when `generateTLS` is off."],
    ["tlsKey", "", "Its key."],
    ["generateClientTLS", true, "Makes `allocator-client.default` in each game namespace if it is absent."],
    ["clientCAs", {}, "`name: PEM`, trusted together with the Secret `allocator-client-ca`."],
    ["disableSecretCreation", false, "Makes none of the allocator's Secrets."],
    ["disableMTLS", false, "Lets anyone who reaches the Service allocate."],
    ["disableTLS", false, "Plain text, and so no client check."],
    ["remoteAllocationTimeout", "10s", "For one call to another cluster.", DURATION],
    ["totalRemoteAllocationTimeout", "30s", "For all calls to one other cluster.", DURATION],
  ]),
  ...under("agones.ping", [
    ["install", true, "Runs the latency service."],
    ...workload(2, false),
    ["http.response", "ok", "The body of each answer."],
    ...under("http", pingService(80)),
    ["udp.rateLimit", 20, "Packets a second from one address and port.", POSITIVE],
    ...under("udp", pingService(50_000)),
  ]),
  ["nameOverride", "", "Replaces `agones` in the `app` label."],
  ["fullnameOverride", "", "Replaces `RELEASE-agones` in the name of your webhook Secret."],
];

const each = (prefixes: string[], names: string[]) =>
  prefixes.flatMap((prefix) => names.map((name) => `agones.${prefix}.${name}`));

/** Agones' values that have no effect, by reason. A path covers everything below it. */
export const IGNORED: Record<string, string[]> = {
  "The image is set under `regatta.image`": [
    ...each(["image"], ["registry", "tag", "extensions", "ping", "allocator", "processor"]),
    ...each(["image.controller"], ["name", "tag", "pullPolicy"]),
    ...each(["image.sdk"], ["name", "tag"]),
  ],
  "There is no extensions Deployment: controllers serve admission, and allocators the API": each(
    ["extensions"],
    [
      ...workload(0, false).map(([path]) => path.split(".")[0] ?? path),
      "readiness",
      "http",
      "logLevel",
      "generateTLS",
      "tlsCert",
      "tlsKey",
    ].filter((name, i, names) => names.indexOf(name) === i),
  ),
  "Writes in flight are bounded, and nothing waits for a timer": [
    ...each(
      ["controller", "extensions", "allocator"],
      ["apiServerQPS", "apiServerQPSBurst", "allocationBatchWaitTime"],
    ),
    ...each(["controller", "extensions"], ["numWorkers"]),
    ...each(["controller"], ["maxCreationParallelism", "maxDeletionParallelism"]),
    "agones.sdkServer.requestsRateLimit",
  ],
  "Allocators always share one writer": ["agones.allocator.processor", "agones.serviceaccount.processor"],
  "Logs go to standard error only": each(
    ["controller", "extensions"],
    ["persistentLogs", "persistentLogsSizeLimitMB"],
  ),
  "Metrics are for Prometheus only": each(
    ["metrics"],
    ["stackdriverEnabled", "stackdriverProjectID", "stackdriverLabels"],
  ),
  "Uninstalling never deletes game servers": each(["crds"], ["cleanupOnDelete", "cleanupJobTTL"]),
  "The chart has no Helm tests": ["helm.installTests"],
};
