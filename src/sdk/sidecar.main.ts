// The SDK server in a game's Pod. Every import here is paid for once per game server.
import { parseArgs } from "node:util";
import { inClusterConnection } from "../api-client/in-cluster.ts";
import { KubernetesStore } from "../api-client/store.ts";
import { parseGates } from "../resources/gates.ts";
import { SDK_GRPC_PORT, SDK_HTTP_PORT, SIDECAR_PROBE_PORT } from "../resources/names.ts";
import { parseDuration } from "../support/duration.ts";
import { createLog, messageOf, parseLogLevel } from "../support/log.ts";
import { terminationSignal } from "../support/signals.ts";
import { runSidecar } from "./sidecar.ts";

const { env } = process;
const log = createLog(parseLogLevel(env.LOG_LEVEL));

async function main(): Promise<void> {
  const terminated = terminationSignal();
  const port = (fallback: number) => ({ type: "string", default: String(fallback) }) as const;
  const { values: flags } = parseArgs({
    options: {
      "grpc-port": port(SDK_GRPC_PORT),
      "http-port": port(SDK_HTTP_PORT),
      "health-port": port(SIDECAR_PROBE_PORT),
      "service-account-dir": { type: "string" },
    },
  });
  if (!env.GAMESERVER_NAME) throw new Error("GAMESERVER_NAME is not set");
  const connection = inClusterConnection(env, flags["service-account-dir"]);
  const options = {
    store: new KubernetesStore(connection),
    ref: { name: env.GAMESERVER_NAME, namespace: env.POD_NAMESPACE || connection.namespace },
    gates: parseGates(env.FEATURE_GATES),
    log,
    grpcPort: Number(flags["grpc-port"]),
    httpPort: Number(flags["http-port"]),
    probePort: Number(flags["health-port"]),
    writeGapMs: parseDuration(env.REQUESTS_RATE_LIMIT ?? ""),
    listItemsMax: Number(env.MAX_LIST_ITEMS) || undefined,
    podIps: env.POD_IPS?.split(",").filter(Boolean),
    outlivesSignal: true,
  };
  await runSidecar(options, terminated);
}

// A write that the store never answered must not hold up the Pod's end.
main().then(
  () => process.exit(0),
  (error) => {
    log.error(messageOf(error));
    process.exit(1);
  },
);
