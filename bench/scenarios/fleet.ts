import { setTimeout as pause } from "node:timers/promises";
import {
  fleet,
  NAMESPACE,
  removeFleet,
  serversOf,
  simulatedSpec,
  startFleet,
  untilCount,
} from "../../lab/fleets.ts";
import { Fleets, GameServers } from "../../src/resources/kinds.ts";
import { Label } from "../../src/resources/names.ts";
import { elapsedMs, figure, median, medianMs, perSecond } from "../measure.ts";
import type { Scenario, Served, Target } from "../target.ts";
import { audited, fillPool, FROM_POOL, POOL, readyPool } from "./pool.ts";

const LISTS = 5;
const WATCHED_WRITES = 50;
const RESTART_POLL_MS = 20;
const RESTART_POLLS_MAX = 3000;

export const fill: Scenario<Target> = async (target, { servers }) => {
  const ms = await elapsedMs(() => fillPool(target, servers));
  return [
    figure("Fleet from 0 to Ready", ms / 1000, "s"),
    figure("Fleet from 0 to Ready, rate", perSecond(servers, ms), "/s"),
  ];
};

export const remove: Scenario<Target> = async (target, { servers }) => {
  await readyPool(target, servers);
  return [figure("Delete the fleet", (await elapsedMs(() => removeFleet(target.source, POOL))) / 1000, "s")];
};

/** Of a fleet a fifth of the pool's size, until every server is of the new version and Ready. */
export const rollout: Scenario<Target> = async (target, { servers }) => {
  const { source } = target;
  const name = "rolling";
  const replicas = Math.ceil(servers / 5);
  await startFleet(source, fleet(name, replicas, simulatedSpec()));
  await target.settle();
  const ms = await elapsedMs(async () => {
    const template = { metadata: { labels: { version: "2" } } };
    await source.store.patch(Fleets, { namespace: NAMESPACE, name }, { spec: { template } });
    const labelSelector = `${Label.fleet}=${name},version=2`;
    await untilCount(source, { ...serversOf(name, "Ready"), labelSelector }, replicas);
    await untilCount(source, serversOf(name), replicas);
  });
  await removeFleet(source, name);
  return [figure("Rollout of a fifth as many", ms / 1000, "s")];
};

export const list: Scenario<Target> = async (target, { servers }) => {
  await readyPool(target, servers);
  const ms = await medianMs(LISTS, async () => {
    const { items } = await target.source.store.list(GameServers, serversOf(POOL));
    if (items.length !== servers) throw new Error(`listed ${items.length} of ${servers} servers`);
  });
  return [figure("List the fleet's servers", ms, "ms")];
};

export const watch: Scenario<Target> = async (target, { servers }) => {
  await readyPool(target, servers);
  const { store } = target.source;
  const { items, resourceVersion } = await store.list(GameServers, serversOf(POOL));
  const stop = new AbortController();
  let onChange = () => {};
  const watching = store.watch(
    GameServers,
    { ...serversOf(POOL), resourceVersion, signal: stop.signal },
    (event) => {
      if (event.type === "MODIFIED") onChange();
    },
  );
  const delaysMs: number[] = [];
  for (const { metadata } of items.slice(0, WATCHED_WRITES)) {
    const seen = new Promise<void>((resolve) => (onChange = resolve));
    const patch = { metadata: { annotations: { watched: resourceVersion } } };
    delaysMs.push(await elapsedMs(() => Promise.all([store.patch(GameServers, metadata, patch), seen])));
  }
  stop.abort();
  await watching;
  return [figure("A write, until a watch shows it", median(delaysMs), "ms")];
};

export const restart: Scenario<Served> = async (target, { servers }) => {
  await readyPool(target, servers);
  const ms = await elapsedMs(async () => {
    await target.restart();
    for (let polls = 0; polls < RESTART_POLLS_MAX; polls++) {
      const reply = await target.allocate(FROM_POOL)();
      if (reply()) return audited(target, serversOf(POOL), [reply]);
      await pause(RESTART_POLL_MS);
    }
    throw new Error("nothing was allocated after the restart");
  });
  return [figure("Restart, until the first allocation", ms / 1000, "s")];
};
