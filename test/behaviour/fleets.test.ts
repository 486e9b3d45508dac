import { describe, expect, test } from "vitest";
import { Metrics } from "../../src/metrics/metrics.ts";
import { ApiError } from "../../src/resources/api-error.ts";
import { DEFAULT_GATES } from "../../src/resources/gates.ts";
import { Events, Fleets, GameServers, GameServerSets, Pods } from "../../src/resources/kinds.ts";
import { isInUse } from "../../src/resources/states.ts";
import { serverSpec, World } from "../simulation/world.ts";

const names = (servers) => servers.map(({ metadata }) => metadata.name).sort();
const statusOf = async (world, name) => (await world.get(Fleets, name)).status;
const conditionOf = async (world, name, type) =>
  (await statusOf(world, name)).conditions.find((each) => each.type === type);
const setsOf = async (world) => (await world.store.list(GameServerSets)).items;

async function allocate(world, fleet, count) {
  for (let i = 0; i < count; i++) expect((await world.allocate(fleet)).state).toBe("Allocated");
}

describe("scale-down", () => {
  test("never takes an Allocated or a Reserved server", async () => {
    const world = await World.start();
    await world.fleet("arena", 5);
    await allocate(world, "arena", 2);
    await world.finish(world.game(world.servers("arena", "Ready")[0].metadata.name).sdk.reserve(0));
    await world.scale("arena", 0);
    await world.pass(3000);
    expect(world.census()).toEqual({ "v1 Allocated": 2, "v1 Reserved": 1 });
    expect(await statusOf(world, "arena")).toMatchObject({
      replicas: 3,
      allocatedReplicas: 2,
      reservedReplicas: 1,
      allocations: 2,
    });
  });

  test("Packed empties the least used node first", async () => {
    const world = await World.start({ podsPerNode: 4 });
    await world.fleet("arena", 10);
    await world.scale("arena", 7);
    await world.pass(3000);
    expect(Object.values(world.perNode()).sort((a, b) => a - b)).toEqual([3, 4]);
  });

  test.each([1, 2, 3])("Distributed leaves the nodes even (seed %i)", async (seed) => {
    const world = await World.start({ seed });
    await world.fleet("arena", 30, { scheduling: "Distributed" });
    await world.scale("arena", 9);
    await world.pass(3000);
    expect(world.perNode()).toEqual({ "node-0": 3, "node-1": 3, "node-2": 3 });
  });

  test.each(["Packed", "Distributed"])(
    "%s keeps the Ready servers over those still starting",
    async (scheduling) => {
      const world = await World.start({ nodes: 1 });
      await world.fleet("arena", 2, { scheduling });
      const ready = names(world.servers());
      await world.scale("arena", 7);
      await world.until(() => world.servers().length === 7);
      await world.scale("arena", 3);
      await world.pass(3000);
      expect(names(world.servers())).toEqual(expect.arrayContaining(ready));
      expect(world.servers()).toHaveLength(3);
    },
  );

  test("priorities choose by spare room", async () => {
    const world = await World.start({ nodes: 1 });
    const priorities = [{ type: "Counter", key: "players", order: "Descending" }];
    await world.fleet("arena", 3, { priorities, server: { counters: { players: { capacity: 10 } } } });
    const [first] = names(world.servers());
    await world.patch(GameServers, first, { status: { counters: { players: { count: 7 } } } });
    await world.pass(100);
    await world.scale("arena", 1);
    await world.pass(3000);
    expect(names(world.servers())).toEqual([first]);
  });
});

describe("a rolling update", () => {
  test("keeps within its surge and unavailability, and leaves matches alone", async () => {
    const world = await World.start();
    await world.fleet("arena", 40);
    await allocate(world, "arena", 10);
    const seen = { most: 0, leastReady: Infinity };
    world.afterEveryWrite(() => {
      seen.most = Math.max(
        seen.most,
        world.servers().filter(({ status }) => status.state !== "Shutdown").length,
      );
      seen.leastReady = Math.min(seen.leastReady, world.servers("arena", "Ready").length);
    });
    await world.setImage("arena", "v2");
    await world.pass(30_000);
    expect(world.census()).toEqual({ "v1 Allocated": 10, "v2 Ready": 30 });
    expect(seen.most).toBeLessThanOrEqual(50);
    expect(seen.leastReady).toBeGreaterThanOrEqual(20);
    expect(await conditionOf(world, "arena", "Ready")).toMatchObject({ status: "True" });

    for (const { metadata } of world.servers("arena", "Allocated"))
      void world.game(metadata.name).sdk.shutdown();
    await world.pass(10_000);
    expect(world.census()).toEqual({ "v2 Ready": 40 });
    expect(await setsOf(world)).toHaveLength(1);
  });

  test.each([
    ["never becomes Ready", "hang", "SlowStart"],
    ["crashes", "crash", "FailedStart"],
  ])(
    "to a version that %s keeps the old servers, and a third version mends it",
    async (_how, image, reason) => {
      const world = await World.start();
      await world.fleet("arena", 10);
      await world.setImage("arena", image);
      await world.pass(180_000);
      expect(world.census()["v1 Ready"]).toBeGreaterThanOrEqual(8);
      expect(await conditionOf(world, "arena", "Ready")).toMatchObject({
        status: "False",
        reason: "RollingOut",
      });
      expect(await conditionOf(world, "arena", "Progressing")).toMatchObject({ status: "False", reason });

      await world.setImage("arena", "v3");
      await world.pass(10_000);
      expect(world.census()).toEqual({ "v3 Ready": 10 });
    },
  );

  test("with every server Allocated, and more of them than the fleet's size, waits and keeps its status current", async () => {
    const world = await World.start();
    await world.fleet("arena", 4);
    await allocate(world, "arena", 4);
    await world.patch(Fleets, "arena", {
      spec: { replicas: 2, template: { spec: serverSpec({ image: "v2" }) } },
    });
    await world.pass(5000);
    expect(world.census()).toEqual({ "v1 Allocated": 4 });
    expect((await setsOf(world)).map(({ spec }) => spec.replicas)).toEqual([0, 0]);
    expect(await statusOf(world, "arena")).toMatchObject({ allocatedReplicas: 4, observedGeneration: 2 });
  });

  test("ends when the fleet is scaled to zero in the middle", async () => {
    const world = await World.start();
    await world.fleet("arena", 10);
    await world.setImage("arena", "hang");
    await world.pass(2000);
    await world.scale("arena", 0);
    await world.pass(5000);
    expect(world.servers()).toEqual([]);
  });

  test("is not started by a change that means the same, and reuses the set of a reverted template", async () => {
    const world = await World.start();
    const withCpu = (cpu) => ({
      template: { spec: { containers: [{ name: "game", image: "v1", resources: { requests: { cpu } } }] } },
    });
    await world.fleet("arena", 2, { server: withCpu("1000m") });
    await allocate(world, "arena", 1);
    const sets = names(await setsOf(world));
    await world.patch(Fleets, "arena", { spec: { template: { spec: withCpu("1") } } });
    await world.pass(3000);
    expect(names(await setsOf(world))).toEqual(sets);

    await world.setImage("arena", "v2");
    await world.pass(3000);
    await world.patch(Fleets, "arena", { spec: { template: { spec: withCpu("1") } } });
    await world.pass(5000);
    expect(names(await setsOf(world))).toEqual(sets);
  });
});

test("Recreate replaces every idle server at once", async () => {
  const world = await World.start();
  await world.fleet("arena", 6, { strategy: { type: "Recreate" } });
  await allocate(world, "arena", 1);
  await world.setImage("arena", "hang");
  await world.pass(1000);
  expect(world.census()).toEqual({ "v1 Allocated": 1, "hang Scheduled": 5 });
});

test("allocationOverflow that is added along with a new template marks the old matches", async () => {
  const world = await World.start();
  await world.fleet("arena", 3);
  await allocate(world, "arena", 2);
  await world.patch(Fleets, "arena", {
    spec: { allocationOverflow: { labels: { old: "yes" } }, template: { spec: serverSpec({ image: "v2" }) } },
  });
  await world.pass(5000);
  expect(world.census(({ metadata, status }) => `${status.state} ${metadata.labels.old}`)).toEqual({
    "Allocated yes": 2,
    "Ready undefined": 1,
  });
});

test("totals are exact up to the end of int64, and follow the gates", async () => {
  const world = await World.start();
  const large = 2n ** 62n + 1n;
  await world.fleet("arena", 2, {
    server: {
      counters: { gold: { count: large, capacity: large } },
      lists: { players: { capacity: 3, values: ["a"] } },
    },
  });
  await allocate(world, "arena", 1);
  await world.pass(2000);
  expect(await statusOf(world, "arena")).toMatchObject({
    counters: { gold: { count: 2n ** 63n - 1n, allocatedCount: large } },
    lists: { players: { count: 2, capacity: 6, allocatedCount: 1, allocatedCapacity: 3 } },
  });

  world.leader.crash();
  world.settings.gates = { ...DEFAULT_GATES, CountsAndLists: false };
  world.startLeader();
  await world.scale("arena", 3);
  await world.pass(3000);
  const { counters, lists, readyReplicas } = await statusOf(world, "arena");
  expect({ counters, lists, readyReplicas }).toEqual({ readyReplicas: 2 });
});

test("a new configuration reaches new servers only, and starts no rollout", async () => {
  const world = await World.start();
  await world.fleet("arena", 1);
  world.leader.crash();
  world.settings = { ...world.settings, sidecar: { ...world.settings.sidecar, image: "next" } };
  world.startLeader();
  await world.scale("arena", 2);
  await world.pass(3000);
  const { items } = await world.store.list(Pods);
  expect(items.map(({ spec }) => spec.initContainers[0].image).sort()).toEqual(["next", "regatta"]);
  expect(await setsOf(world)).toHaveLength(1);
});

describe("backing off", () => {
  test("a fleet of 3 that exits at start makes at most 30 starts in a minute, and a correction takes at once", async () => {
    const world = await World.start();
    let starts = 0;
    world.afterEveryWrite((before) => before || starts++);
    await world.create(Fleets, "arena", { replicas: 3, template: { spec: serverSpec({ image: "crash" }) } });
    await world.pass(60_000);
    expect(starts).toBeGreaterThan(6);
    expect(starts).toBeLessThanOrEqual(30);
    expect((await conditionOf(world, "arena", "Progressing")).message).toContain("exit code 1");

    await world.setImage("arena", "v2");
    await world.pass(3000);
    expect(world.census()).toEqual({ "v2 Ready": 3 });
  });

  test("a refused creation is tried ever more rarely, and shows on the Fleet and in an Event", async () => {
    let attempts = 0;
    const refusal = async () => {
      attempts++;
      throw new ApiError(403, "Forbidden", "exceeded quota");
    };
    const world = await World.start({
      sabotage: {
        controllers: (store) => ({
          ...store,
          create: (kind, object) => (kind === GameServers ? refusal() : store.create(kind, object)),
        }),
      },
    });
    await world.create(Fleets, "arena", { replicas: 3, template: { spec: serverSpec() } });
    await world.pass(60_000);
    expect(attempts).toBeLessThanOrEqual(30);
    expect(await conditionOf(world, "arena", "Progressing")).toMatchObject({
      reason: "FailedCreate",
      message: expect.stringContaining("exceeded quota"),
    });
    expect((await world.store.list(Events, { fieldSelector: "reason=FailedCreate" })).items).toHaveLength(1);
  });
});

test("an update is given its scheduling and the steps of a rolling update", async () => {
  const world = await World.start();
  await world.fleet("arena", 0, { scheduling: "Distributed", strategy: { type: "Recreate" } });
  const { spec } = await world.patch(Fleets, "arena", {
    spec: { scheduling: null, strategy: { type: "RollingUpdate" } },
  });
  expect(spec).toMatchObject({
    scheduling: "Packed",
    strategy: { rollingUpdate: { maxSurge: "25%", maxUnavailable: "25%" } },
  });
});

test("a set without scheduling scales down as Packed", async () => {
  const world = await World.start({ podsPerNode: 3 });
  await world.create(GameServerSets, "bare", { replicas: 7, template: { spec: serverSpec() } });
  await world.pass(3000);
  await world.patch(GameServerSets, "bare", { spec: { replicas: 3 } });
  await world.pass(3000);
  expect(Object.values(world.perNode())).toEqual([3]);
});

test("a match that was labelled out of its set keeps that set until it ends", async () => {
  const world = await World.start();
  await world.fleet("arena", 2);
  const { gameServerName } = await world.allocate("arena");
  await world.patch(GameServers, gameServerName, {
    metadata: { labels: { "agones.dev/gameserverset": null } },
  });
  await world.setImage("arena", "v2");
  await world.pass(20_000);
  expect(world.census()).toEqual({ "v1 Allocated": 1, "v2 Ready": 2 });
  await world.finish(world.game(gameServerName).sdk.shutdown());
  await world.pass(3000);
  expect(await setsOf(world)).toHaveLength(1);
});

test("deleting a Fleet leaves another's counts in the metrics alone", async () => {
  const world = await World.start();
  const metrics = new Metrics(world.observer.signal, world.clock);
  await metrics.observe(world.observer);
  for (const name of ["kept", "gone"]) await world.fleet(name, 2);
  await world.store.delete(Fleets, { namespace: "default", name: "gone" });
  await world.pass(3000);
  const text = await metrics.scrape();
  expect(text).toContain('agones_gameservers_total{type="Ready",fleet_name="kept",namespace="default"} 2');
  expect(text).toMatch(/agones_gameserver_state_duration_count\{type="Creating",fleet_name="kept".*\} 2/);
  expect(text).not.toContain('agones_fleets_replicas_count{name="gone"');
});

test("a leader whose cache lacks an old set's match does not delete that set", async () => {
  const world = await World.start();
  await world.fleet("arena", 1);
  const { gameServerName } = await world.allocate("arena");
  await world.setImage("arena", "v2");
  await world.pass(3000);
  world.leader.crash();
  let isFirstListing = true;
  world.sabotage.controllers = (store) => ({
    ...store,
    async list(kind, scope) {
      const listing = await store.list(kind, scope);
      if (kind !== GameServers || !isFirstListing) return listing;
      isFirstListing = false;
      return { resourceVersion: "1", items: [] };
    },
    watch: (kind, ...rest) => (kind === GameServers ? new Promise(() => {}) : store.watch(kind, ...rest)),
  });
  world.startLeader();
  await world.pass(10_000);
  expect(isInUse(world.server(gameServerName))).toBe(true);
});
