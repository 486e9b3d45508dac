// The controllers and the allocator over a store in memory, with no network or disk to hide how they grow.
import { setTimeout as pause } from "node:timers/promises";
import { simulatedNode } from "../../lab/simulator/nodes.ts";
import { Context } from "../../src/control/context.ts";
import type { Store } from "../../src/control/store.ts";
import { LocalStore } from "../../src/local/store/local-store.ts";
import { startAllocation } from "../../src/plane/allocation.ts";
import { startControllers } from "../../src/plane/controllers.ts";
import { admitAllocation } from "../../src/resources/allocation-rules.ts";
import type { Pod } from "../../src/resources/core.ts";
import { type Kind, Nodes, Pods } from "../../src/resources/kinds.ts";
import { DEFAULT_SETTINGS as settings } from "../../src/resources/settings.ts";
import { CancellableCall } from "../../src/rpc/call.ts";
import { createLog } from "../../src/support/log.ts";
import { answerIn } from "../fronts.ts";
import { playGamesInstantly } from "../instant-games.ts";
import type { Metered, Size } from "../target.ts";

const SERVERS_PER_NODE = 50;
const SETTLE_MS = 1500;

export async function openInProcess({ servers }: Size): Promise<Metered> {
  const running = new AbortController();
  const owner = new LocalStore({ settings }).asOwner();
  const nodes = Array.from({ length: Math.ceil(servers / SERVERS_PER_NODE) }, (_, i) =>
    simulatedNode(i, SERVERS_PER_NODE),
  );
  await Promise.all(nodes.map((node) => owner.create(Nodes, node)));
  let pods = 0;
  const placed = (pod: Pod) => ({
    ...pod,
    spec: { ...pod.spec, nodeName: nodes[pods++ % nodes.length]?.metadata.name },
  });
  const store: Store = {
    ...owner,
    create: (kind, object) =>
      owner.create(kind, kind === (Pods as Kind) ? (placed(object as object as Pod) as never) : object),
  };
  const context = new Context({ store, settings, log: createLog("warn"), signal: running.signal });
  const allocate = await startAllocation(context);
  await startControllers(context, { concurrency: 512 });
  playGamesInstantly(context);
  return {
    source: context,
    allocate: (request) => async () => {
      const admitted = admitAllocation(request, request.metadata.namespace ?? "", settings);
      return answerIn({ status: await allocate(admitted, new CancellableCall()) });
    },
    settle: () => pause(SETTLE_MS),
    close: async () => running.abort(),
    async usage() {
      const { user, system } = process.cpuUsage();
      globalThis.gc?.();
      return { cpuMs: (user + system) / 1000, memoryBytes: process.memoryUsage().heapUsed };
    },
  };
}
