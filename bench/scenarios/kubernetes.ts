import { allocatorReplicas } from "../../lab/allocator.ts";
import { serversOf } from "../../lab/fleets.ts";
import { GameServers } from "../../src/resources/kinds.ts";
import { withMetadata } from "../../src/resources/meta.ts";
import { drive, type Figure, figure, median, perSecond } from "../measure.ts";
import type { Scenario } from "../target.ts";
import type { Cluster } from "../targets/cluster.ts";
import { burstCount, burstThrough, loneCount } from "./allocation.ts";
import { fill } from "./fleet.ts";
import { POOL, readyPool } from "./pool.ts";

export const countedFill: Scenario<Cluster> = async (cluster, size) => {
  await cluster.settle();
  const before = await cluster.apiServerUsage();
  const figures = await fill(cluster, size);
  await cluster.settle();
  const after = await cluster.apiServerUsage();
  const each = (key: keyof typeof after) => (after[key] - before[key]) / size.servers;
  return [
    ...figures,
    figure("Writes to bring one server to Ready", each("writes")),
    figure("The same, without Events", each("writes") - each("eventWrites")),
    figure("API server CPU to bring one server to Ready", each("cpuMs"), "ms"),
  ];
};

export const replicas: Scenario<Cluster> = async (cluster, size) => {
  const installed = (await allocatorReplicas(cluster.source.store)).length;
  const figures: Figure[] = [];
  for (const count of [3, 1]) {
    await cluster.scaleAllocator(count);
    figures.push(...(await burstThrough(`Burst, allocator × ${count}`, cluster, cluster.allocate, size)));
  }
  await cluster.scaleAllocator(installed);
  return figures;
};

/** Bare guarded writes, which no allocator can beat. It makes later writes to the pool cheaper, so it runs last. */
export const floor: Scenario<Cluster> = async (cluster, size) => {
  await readyPool(cluster, size.servers);
  const { store } = cluster.source;
  let servers = (await store.list(GameServers, serversOf(POOL))).items;
  const write = async (count: number, clients: number) => {
    const annotations = { written: String(performance.now()) };
    const changed = servers.slice(0, count).map((server) => withMetadata(server, { annotations }));
    const load = await drive(
      changed.map((server) => () => store.update(GameServers, server)),
      clients,
    );
    servers = load.results;
    await cluster.settle();
    return load;
  };
  // The first write to each server clears its `managedFields`.
  await write(burstCount(size), size.clients);
  const many = await write(burstCount(size), size.clients);
  const one = await write(loneCount(size), 1);
  return [
    figure("Floor: lone guarded write, median", median(one.latenciesMs), "ms"),
    figure("Floor: guarded writes, rate", perSecond(many.results.length, many.elapsedMs), "/s"),
  ];
};
