// Allocation rate and latency, from the allocators' own metrics.
import type { ApiClient } from "../api-client/client.ts";
import { readText } from "../api-client/replies.ts";
import type { KubernetesStore } from "../api-client/store.ts";
import { PROCESS_METRICS } from "../metrics/definitions.ts";
import { Pods } from "../resources/kinds.ts";
import type { AllocationView } from "./views.ts";

const SERIES = new RegExp(
  `^${PROCESS_METRICS.allocationDuration.name}_(bucket|sum|count)\\{(.*)\\} (\\S+)$`,
  "gm",
);
const WINDOW_SAMPLES = 15;

interface Sample {
  at: number;
  /** By source and series. */
  values: Map<string, { part: string; labels: string; value: number }>;
}

export class AllocationRates {
  readonly #samples: Sample[] = [];

  constructor(
    private readonly store: KubernetesStore,
    private readonly isOneMachine: boolean,
  ) {}

  async sample(): Promise<void> {
    const values: Sample["values"] = new Map();
    try {
      for (const path of await this.#paths()) {
        for (const [, part = "", labels = "", value] of (await scrape(this.store.client, path)).matchAll(
          SERIES,
        )) {
          values.set(`${path} ${part} ${labels}`, { part, labels, value: Number(value) });
        }
      }
      if (this.#samples.push({ at: performance.now(), values }) > WINDOW_SAMPLES) this.#samples.shift();
    } catch {
      this.#samples.length = 0;
    }
  }

  get view(): AllocationView | undefined {
    const [first, last] = [this.#samples[0], this.#samples.at(-1)];
    if (!first || !last) return undefined;
    const totals = { count: 0, allocated: 0, seconds: 0 };
    const buckets = new Map<number, number>();
    for (const [key, { part, labels, value }] of last.values) {
      const rise = Math.max(0, value - (first.values.get(key)?.value ?? 0));
      const bound = Number(/le="([\d.]+)"/.exec(labels)?.[1]);
      if (part === "sum") totals.seconds += rise;
      if (part === "count") totals.count += rise;
      if (part === "count" && labels.includes('status="Allocated"')) totals.allocated += rise;
      if (bound) buckets.set(bound, (buckets.get(bound) ?? 0) + rise);
    }
    const windowSeconds = Math.max(1, (last.at - first.at) / 1000);
    const rates = {
      perSecond: totals.allocated / windowSeconds,
      refusedPerSecond: (totals.count - totals.allocated) / windowSeconds,
    };
    if (totals.count === 0) return rates;
    const p99 = [...buckets]
      .sort(([a], [b]) => a - b)
      .find(([, within]) => within >= 0.99 * totals.count)?.[0];
    return { ...rates, meanMs: (totals.seconds * 1000) / totals.count, p99Ms: p99 && p99 * 1000 };
  }

  async #paths(): Promise<string[]> {
    if (this.isOneMachine) return ["/metrics"];
    const labelSelector = "multicluster.agones.dev/role=allocator";
    const { items } = await this.store.list(Pods, { labelSelector, fieldSelector: "status.phase=Running" });
    return items.map(({ metadata: { namespace, name, annotations } }) => {
      const port = Number(annotations?.["prometheus.io/port"]) || 8080;
      return `/api/v1/namespaces/${namespace}/pods/${name}:${port}/proxy/metrics`;
    });
  }
}

async function scrape(client: ApiClient, path: string): Promise<string> {
  return readText(await client.stream({ path, accept: "text/plain", timeoutMs: 3000 }));
}
