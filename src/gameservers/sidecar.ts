import type { Container } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { formatGates } from "../resources/gates.ts";
import { SDK_GRPC_PORT, SDK_HTTP_PORT, SIDECAR_CONTAINER, SIDECAR_PROBE_PORT } from "../resources/names.ts";
import type { Settings } from "../resources/settings.ts";

/** The flags trade speed, of which a sidecar needs little, for memory, which it costs once per server. */
export const SIDECAR_COMMAND = [
  "node",
  "--lite-mode",
  "--max-semi-space-size=1",
  "--v8-pool-size=1",
  "/app/dist/sidecar.cjs",
];

export function sdkPortsOf({ spec }: GameServer) {
  const { grpcPort = SDK_GRPC_PORT, httpPort = SDK_HTTP_PORT } = spec.sdkServer ?? {};
  return { grpcPort, httpPort };
}

export function sidecarFor(server: GameServer, { sidecar, gates, listItemsMax }: Settings): Container {
  const { grpcPort, httpPort } = sdkPortsOf(server);
  return {
    name: SIDECAR_CONTAINER,
    image: sidecar.image,
    imagePullPolicy: sidecar.alwaysPull ? "Always" : "IfNotPresent",
    command: SIDECAR_COMMAND,
    args: [`--grpc-port=${grpcPort}`, `--http-port=${httpPort}`],
    env: [
      { name: "GAMESERVER_NAME", value: server.metadata.name },
      { name: "POD_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } },
      { name: "POD_IPS", valueFrom: { fieldRef: { fieldPath: "status.podIPs" } } },
      { name: "FEATURE_GATES", value: formatGates(gates) },
      { name: "LOG_LEVEL", value: server.spec.sdkServer?.logLevel ?? "Info" },
      { name: "MAX_LIST_ITEMS", value: String(listItemsMax) },
    ],
    resources: sidecar.resources,
    restartPolicy: gates.SidecarContainers ? "Always" : undefined,
    // A restart cuts the game's health stream, so only minutes of silence justify one.
    livenessProbe: {
      httpGet: { path: "/healthz", port: SIDECAR_PROBE_PORT },
      initialDelaySeconds: 3,
      periodSeconds: 20,
      timeoutSeconds: 15,
      failureThreshold: 9,
    },
    securityContext: {
      runAsNonRoot: true,
      runAsUser: sidecar.runAsUser,
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
  };
}
