// Any Agones-compatible installation in the cluster that KUBECONFIG names.
import { setTimeout as pause } from "node:timers/promises";
import { allocatorReplicas, allocatorTls, SYSTEM_NAMESPACE } from "../../lab/allocator.ts";
import { connect, type Connected } from "../../lab/connect.ts";
import { startSimulation } from "../../lab/simulation.ts";
import { readText } from "../../src/api-client/replies.ts";
import { objectRoute } from "../../src/api-client/routes.ts";
import { Deployments } from "../../src/kubernetes/kinds.ts";
import { Pods } from "../../src/resources/kinds.ts";
import { type ApiServerUsage, parseApiServerUsage } from "../api-server-usage.ts";
import { type Front, type Fronts, openFronts } from "../fronts.ts";
import type { Served, Size } from "../target.ts";

const SERVERS_PER_NODE = 50;
const SETTLE_POLL_MS = 1000;
const QUIET_SCALE_READS = 20;
const SETTLE_POLLS_MAX = 60;
const REPLICA_POLL_MS = 100;
const REPLICA_POLLS_MAX = 1800;

export async function openCluster({ servers }: Size): Promise<Cluster> {
  const running = new AbortController();
  const source = await connect(running.signal);
  const stopSimulation = await startSimulation(Math.ceil(servers / SERVERS_PER_NODE));
  const fronts = await frontsOf(source, await allocatorReplicas(source.store));
  return new Cluster(source, fronts, async () => {
    running.abort();
    await stopSimulation();
  });
}

async function frontsOf({ store }: Connected, replicas: string[]): Promise<Fronts> {
  if (replicas.length === 0)
    throw new Error(`the Service ${SYSTEM_NAMESPACE}/agones-allocator has no replicas`);
  return openFronts({ replicas, tls: await allocatorTls(store) });
}

export class Cluster implements Served {
  constructor(
    readonly source: Connected,
    public fronts: Fronts,
    private readonly stop: () => Promise<void>,
  ) {}

  get allocate(): Front {
    return this.fronts.grpc;
  }

  async apiServerUsage(): Promise<ApiServerUsage> {
    const response = await this.source.store.client.stream({ path: "/metrics", accept: "text/plain" });
    return parseApiServerUsage(await readText(response));
  }

  async settle(): Promise<void> {
    let before = await this.apiServerUsage();
    for (let polls = 0; polls < SETTLE_POLLS_MAX; polls++) {
      await pause(SETTLE_POLL_MS);
      const now = await this.apiServerUsage();
      if (now.writes === before.writes && now.scaleReads - before.scaleReads < QUIET_SCALE_READS) return;
      before = now;
    }
    throw new Error("the installation goes on writing with nothing to do");
  }

  async scaleAllocator(replicas: number): Promise<void> {
    const route = objectRoute(
      Deployments,
      { namespace: SYSTEM_NAMESPACE, name: "agones-allocator" },
      "scale",
    );
    await this.source.store.client.request({ ...route, method: "PATCH", body: { spec: { replicas } } });
    await this.#reconnect((found) => found.length === replicas);
  }

  async restart(): Promise<void> {
    const { store } = this.source;
    const old = await allocatorReplicas(store);
    const { items } = await store.list(Pods, { namespace: SYSTEM_NAMESPACE });
    await Promise.all(items.map(({ metadata }) => store.delete(Pods, metadata, { gracePeriodSeconds: 1 })));
    await this.#reconnect((found) => found.length === old.length && !found.some((one) => old.includes(one)));
  }

  async close(): Promise<void> {
    this.fronts.close();
    await this.stop();
  }

  async #reconnect(isAwaited: (replicas: string[]) => boolean): Promise<void> {
    this.fronts.close();
    for (let polls = 0; polls < REPLICA_POLLS_MAX; polls++) {
      const replicas = await allocatorReplicas(this.source.store);
      if (isAwaited(replicas)) {
        this.fronts = await frontsOf(this.source, replicas);
        return;
      }
      await pause(REPLICA_POLL_MS);
    }
    throw new Error("the allocator's replicas did not become ready");
  }
}
