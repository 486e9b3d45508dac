import { describe, expect, test } from "vitest";
import { Fleets, Nodes } from "../../src/resources/kinds.ts";
import { isLive } from "../../src/resources/states.ts";
import { World } from "../simulation/world.ts";

const COMPACTING = { "regatta/compaction": "true" };
const taintsIn = async (world) =>
  (await world.store.list(Nodes)).items.flatMap(({ spec }) => spec?.taints ?? []);

function leastReady(world) {
  const seen = { count: Infinity };
  world.afterEveryWrite(() => (seen.count = Math.min(seen.count, world.servers(undefined, "Ready").length)));
  return seen;
}

/** One Packed server on each of three nodes. */
async function scattered(options?) {
  const world = await World.start({ podsPerNode: 1 });
  await world.fleet("arena", 3, options);
  for (const name of Object.keys(world.perNode()))
    await world.store.patch(Nodes, { name }, { status: { allocatable: { pods: 10 } } }, "status");
  return world;
}

describe("a drain", () => {
  test.each([
    ["a cordon", { unschedulable: true }],
    [
      "the cluster autoscaler's taint",
      { taints: [{ key: "ToBeDeletedByClusterAutoscaler", effect: "NoSchedule" }] },
    ],
    ["Karpenter's taint", { taints: [{ key: "karpenter.sh/disrupted", effect: "NoSchedule" }] }],
  ])("by %s replaces idle servers first, and tells the match", async (_how, spec) => {
    const world = await World.start();
    await world.fleet("arena", 6);
    const { gameServerName, nodeName: name } = await world.allocate("arena");
    const ready = leastReady(world);
    await world.store.patch(Nodes, { name }, { spec });
    await world.pass(5000);
    expect(world.perNode()[name]).toBe(1);
    expect(ready.count).toBe(5);
    expect(world.census()).toEqual({ "v1 Allocated": 1, "v1 Ready": 5 });
    expect(
      (await world.game(gameServerName).sdk.stored()).metadata.annotations["status.regatta/draining"],
    ).toBe("true");

    await world.store.patch(Nodes, { name }, { spec: null });
    await world.pass(1000);
    expect(world.server(gameServerName).metadata.annotations).not.toHaveProperty(["status.regatta/draining"]);
  });

  test("gives up no Ready server for a replacement that has no place, says so, and stops when uncordoned", async () => {
    const world = await World.start({ nodes: 1 });
    await world.fleet("arena", 3);
    const before = world.servers().map(({ metadata }) => metadata.name);
    await world.cordon("node-0");
    await world.pass(60_000);
    expect(world.census()).toEqual({ "v1 Ready": 3, "v1 Starting": 3 });
    expect((await world.get(Fleets, "arena")).status.conditions).toContainEqual(
      expect.objectContaining({ reason: "Unschedulable" }),
    );
    expect((await world.allocate("arena")).state).toBe("Allocated");

    await world.cordon("node-0", false);
    await world.pass(5000);
    expect(world.servers().map(({ metadata }) => metadata.name)).toEqual(before);
  });

  test("of a node that stands alone finishes its matches and starts no more", async () => {
    const world = await World.start({ nodes: 1 });
    await world.fleet("arena", 3);
    await world.allocate("arena");
    await world.store.patch(
      Nodes,
      { name: "node-0" },
      { metadata: { labels: { "regatta/only-node": "true" } }, spec: { unschedulable: true } },
    );
    await world.pass(20);
    expect((await world.allocate("arena")).state).toBe("UnAllocated");
    await world.pass(3000);
    expect(world.perNode()["node-0"]).toBe(1);
  });
});

describe("compaction", () => {
  test("brings one idle server on each of 3 nodes to one node, and then moves nothing", async () => {
    const world = await scattered({ annotations: COMPACTING });
    const ready = leastReady(world);
    await world.pass(60_000);
    expect(Object.values(world.perNode())).toEqual([3]);
    expect(ready.count).toBe(3);
    expect(await taintsIn(world)).toEqual([]);

    const settled = world.servers();
    await world.pass(1_800_000);
    expect(world.servers()).toEqual(settled);
  });

  test.each([
    ["the fleet has not asked", {}],
    [
      "each server needs the same host port",
      {
        annotations: COMPACTING,
        server: { ports: [{ portPolicy: "Static", hostPort: 1, containerPort: 1 }] },
      },
    ],
    [
      "the servers are too large",
      {
        annotations: COMPACTING,
        server: {
          template: { spec: { containers: [{ name: "game", resources: { requests: { cpu: 40 } } }] } },
        },
      },
    ],
    [
      "no other node has the label that they need",
      {
        annotations: COMPACTING,
        server: { template: { spec: { nodeSelector: { a: "b" }, containers: [{ name: "game" }] } } },
      },
    ],
  ])("does nothing if %s", async (_why, options) => {
    const world = await scattered(options);
    const before = world.servers();
    await world.pass(120_000);
    expect(world.servers()).toEqual(before);
  });

  test("leaves no taint behind after a crash", async () => {
    const world = await scattered({ annotations: COMPACTING });
    const nodes = world.observer.mirror(Nodes);
    await world.until(() => [...nodes.values()].some(({ spec }) => spec?.taints?.length));
    world.leader.crash();
    await world.patch(Fleets, "arena", { metadata: { annotations: null } });
    world.startLeader();
    await world.pass(1000);
    expect(await taintsIn(world)).toEqual([]);
  });

  test("gives way for good to a scheduler that keeps using the node", async () => {
    const world = await scattered({ annotations: COMPACTING });
    world.prefersSoftTaints = true;
    let starts = -3;
    world.afterEveryWrite((before) => before || starts++);
    await world.pass(300_000);
    expect(starts).toBeLessThanOrEqual(6);
    expect(await taintsIn(world)).toEqual([]);
  });
});

test("3,000 allocations that race drains and compaction never lose their server", async () => {
  const world = await World.start({ nodes: 4, podsPerNode: 12 });
  await world.fleet("arena", 12, { annotations: COMPACTING });
  const inPlay = new Set();
  const seen = { handedOut: 0, lost: 0, Drain: 0, Compaction: 0 };
  world.afterEveryWrite((before, after) => {
    if (!before || !isLive(before) || isLive(after)) return;
    if (inPlay.has(after.metadata.name)) seen.lost++;
    const [cause] = after.metadata.annotations["status.regatta/end-cause"].split(":");
    if (cause in seen) seen[cause]++;
  });
  const play = async () => {
    const { state, gameServerName: name } = await world.request({ scheduling: "Distributed" });
    if (state !== "Allocated") return;
    seen.handedOut++;
    inPlay.add(name);
    world.clock.after(500, () => {
      if (world.server(name)?.status.state !== "Allocated") seen.lost++;
      inPlay.delete(name);
      void world.game(name).sdk.ready();
    });
  };
  for (let step = 0; seen.handedOut < 3000; step++) {
    const node = world.servers()[Math.floor(world.random() * 12)].status.nodeName;
    if (step % 25 === 0 && node) {
      await world.cordon(node);
      world.clock.after(world.random() * 600, () => void world.cordon(node, false));
    }
    void play();
    await world.pass(world.random() * 160);
  }
  expect(seen.lost).toBe(0);
  expect(seen.Drain).toBeGreaterThan(100);
  expect(seen.Compaction).toBeGreaterThan(0);
}, 120_000);
