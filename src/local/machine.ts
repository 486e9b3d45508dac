// The control plane of one machine, put together.
import { once } from "node:events";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Allocate } from "../allocation/allocate.ts";
import { allocationService } from "../allocation/fronts/service.ts";
import { Context } from "../control/context.ts";
import { Metrics, METRICS_CONTENT_TYPE } from "../metrics/metrics.ts";
import { startAllocation } from "../plane/allocation.ts";
import { startControllers } from "../plane/controllers.ts";
import type { Settings } from "../resources/settings.ts";
import { createSharedPort } from "../rpc/shared-port.ts";
import type { Log } from "../support/log.ts";
import { type Mount, serveApi } from "./api/server.ts";
import { type Credentials, keepCredentials, writeKubeconfig } from "./credentials.ts";
import type { DataFolder } from "./data-folder.ts";
import { startGarbageCollector } from "./garbage-collector.ts";
import { findEngine } from "./host/containers/engine.ts";
import { basicEnvironment, writeOrders } from "./host/orders.ts";
import { lastLogReader, logReader } from "./host/read-logs.ts";
import { checkRunnable } from "./host/runnable.ts";
import { superviseHost } from "./host/supervisor.ts";
import { catchUpWithGames } from "./roll-call.ts";
import { registerNode } from "./node.ts";
import { isPortFree } from "./port-probe.ts";
import { errorCode } from "./process-table.ts";
import { openJournal } from "./store/journal.ts";
import { DEFAULT_NAMESPACE, LocalStore } from "./store/local-store.ts";

export interface MachineOptions {
  folder: DataFolder;
  settings: Settings;
  log: Log;
  /** What players are given. */
  address: string;
  /** Where the API and the allocator listen. A port of 0 takes a free one. */
  api: { host: string; port: number };
  allocator: { host: string; port: number };
  /** Further names under which clients reach this machine. */
  tlsNames: string[];
  /** A command, or `none`. Default: Podman or Docker, if one is installed. */
  containerEngine?: string;
  /** False leaves the Pods to the caller, who then plays their games. */
  runsGames?: boolean;
}

export interface Machine {
  context: Context;
  allocate: Allocate;
  apiUrl: string;
  allocatorEndpoint: string;
  /** Games and their host go on. */
  close(): Promise<void>;
}

/** Writes that are under way together share a commit. */
const CONCURRENCY = 512;
const RENEWAL_CHECK_MS = 3_600_000;
const CLOSE_GRACE_MS = 2000;
const EVERY_ADDRESS = ["0.0.0.0", "::"];

const endpointOf = (host: string, port: number) => {
  const reachable = EVERY_ADDRESS.includes(host) ? "127.0.0.1" : host;
  return `${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
};

export async function startMachine(options: MachineOptions): Promise<Machine> {
  const { folder, settings, log, address, runsGames = true } = options;
  const journal = openJournal(folder.store);
  const engine = findEngine(options.containerEngine, basicEnvironment());
  const store = new LocalStore({
    settings,
    journal,
    schedulesPods: true,
    checkRunnable: (spec, path) => checkRunnable(spec, path, { hasEngine: engine !== undefined }),
  });
  const running = new AbortController();
  const context = new Context({ store: store.asOwner(), settings, log, signal: running.signal });
  const metrics = new Metrics(running.signal);
  const hosts = [address, options.api.host, options.allocator.host, ...options.tlsNames].filter(
    (host) => !EVERY_ADDRESS.includes(host),
  );
  const credentials = await keepCredentials(folder, hosts, Date.now());

  await registerNode(store, address, settings);
  if (runsGames) await catchUpWithGames(store, folder);
  const allocate = await startAllocation(context);
  const front = createSharedPort({
    ...allocationService({ allocate, settings, stopping: running.signal }),
    tls: { ...credentials.tls, requestCert: true, rejectUnauthorized: true },
  });
  await once(front.server.listen(options.allocator), "listening").catch(explainBusyPort("--allocator-port"));
  const serveMetrics: Mount = async (_request, response) => {
    response.setHeader("content-type", METRICS_CONTENT_TYPE).end(await metrics.scrape());
  };
  const api = await serveApi({
    ...options.api,
    store,
    settings,
    allocate,
    log,
    readLogs: logReader(store, folder),
    tls: credentials.tls,
    tokens: [credentials.token],
    mounts: { "/metrics": serveMetrics },
  }).catch(explainBusyPort("--port"));

  const apiUrl = `https://${endpointOf(options.api.host, api.port)}`;
  const publish = (current: Credentials) => {
    api.setSecureContext(current.tls);
    front.setSecureContext(current.tls);
    const access = { url: apiUrl, ca: current.tls.ca, token: current.token };
    writeOrders(folder, { api: access, workingDir: process.cwd(), baseEnv: basicEnvironment(), engine });
    writeKubeconfig(folder, apiUrl, current);
  };
  publish(credentials);
  const renewals = setInterval(() => {
    keepCredentials(folder, hosts, Date.now())
      .then(publish)
      .catch((error) => log.error("cannot renew certificates", { error }));
  }, RENEWAL_CHECK_MS);

  if (runsGames) void superviseHost(folder, log, running.signal);
  await startControllers(context, {
    isPortFree: runsGames ? isPortFree : undefined,
    concurrency: CONCURRENCY,
    logs: { home: DEFAULT_NAMESPACE, read: lastLogReader(store, folder) },
  });
  await Promise.all([startGarbageCollector(context), metrics.observe(context)]);
  return {
    context,
    allocate,
    apiUrl,
    allocatorEndpoint: endpointOf(options.allocator.host, (front.server.address() as AddressInfo).port),
    async close() {
      clearInterval(renewals);
      running.abort();
      await front.close(CLOSE_GRACE_MS);
      await store.settled();
      await api.close();
      await store.settled();
      await journal.close();
    },
  };
}

function explainBusyPort(option: string) {
  return (error: Error & { port?: number }): never => {
    if (errorCode(error) !== "EADDRINUSE") throw error;
    throw new Error(`port ${error.port} is in use; choose another with ${option}`);
  };
}
