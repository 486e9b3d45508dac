// What every role that talks to the API server has.
import { once } from "node:events";
import type { Server } from "node:net";
import { Context } from "../../control/context.ts";
import { Metrics, METRICS_CONTENT_TYPE } from "../../metrics/metrics.ts";
import type { Settings } from "../../resources/settings.ts";
import { createProbeServer } from "../../rpc/probe-server.ts";
import { sleep, systemClock } from "../../support/clock.ts";
import type { Log } from "../../support/log.ts";
import { ApiClient } from "../../api-client/client.ts";
import { inClusterConnection } from "../../api-client/in-cluster.ts";
import { KubernetesStore, type KubernetesStoreOptions } from "../../api-client/store.ts";
import type { Config } from "../config.ts";

export interface RoleOptions {
  config: Config;
  settings: Settings;
  log: Log;
  /** Resolves on SIGTERM. */
  terminated: Promise<void>;
}

export class Role {
  readonly connection = inClusterConnection();
  readonly client = new ApiClient(this.connection);
  readonly metrics = new Metrics(new AbortController().signal);
  isReady = false;

  constructor(private readonly options: RoleOptions) {}

  get namespace(): string {
    return this.connection.namespace;
  }

  /**
   * With its own connections and write queue, so that no burst delays a Lease's renewal.
   * Without a signal it lasts as long as the process.
   */
  newContext(signal = new AbortController().signal, storeOptions?: KubernetesStoreOptions): Context {
    const { settings, log } = this.options;
    return new Context({
      store: new KubernetesStore(this.connection, { ...storeOptions, skipsFieldWarnings: true }),
      settings,
      log,
      signal,
    });
  }

  /** `/live`, `/ready` and `/metrics`. */
  async serveProbes(port: number): Promise<void> {
    const server = createProbeServer(({ url }, response) => {
      if (url === "/live" || (url === "/ready" && this.isReady)) response.end("ok");
      else if (url === "/metrics" && this.options.config.servesMetrics) {
        this.metrics.scrape().then(
          (text) => response.setHeader("content-type", METRICS_CONTENT_TYPE).end(text),
          () => response.writeHead(500).end(),
        );
      } else response.writeHead(url === "/ready" ? 503 : 404).end();
    });

    await listenOn(server, port);
  }

  /** Services go on sending calls for a moment after a Pod is told to stop. */
  async drain(): Promise<void> {
    this.isReady = false;
    await sleep(systemClock, this.options.config.drainSeconds * 1000);
  }
}

export const CLOSE_GRACE_MS = 20_000;

export async function listenOn(server: Server, port: number): Promise<void> {
  await once(server.listen(port), "listening");
}
