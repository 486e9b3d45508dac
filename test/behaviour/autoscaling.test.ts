import { expect, test } from "vitest";
import { removableServers } from "../../src/autoscaling/removable.ts";
import { Events, FleetAutoscalers, Fleets, GameServers, Nodes } from "../../src/resources/kinds.ts";
import { inFleet, World } from "../simulation/world.ts";

async function buffered(bufferSize, annotations?) {
  const world = await World.start();
  await world.fleet("arena", bufferSize);
  const policy = { type: "Buffer", buffer: { bufferSize, maxReplicas: 50 } };
  await world.create(FleetAutoscalers, "arena", { fleetName: "arena", policy }, { annotations });
  await world.pass(1000);
  return world;
}

const waiting = (world) =>
  world.request({ selectors: [inFleet("arena")], metadata: { annotations: { "regatta/wait": "5s" } } });
const finishMatches = (world) =>
  world
    .servers("arena", "Allocated")
    .forEach(({ metadata }) => void world.game(metadata.name).sdk.shutdown());

test("the buffer refills at once, and a finished match starts no server that is about to be scaled away", async () => {
  const world = await buffered(2);
  await world.allocate("arena");
  await world.allocate("arena");
  await world.pass(1500);
  expect(world.census()).toEqual({ "v1 Allocated": 2, "v1 Ready": 2 });

  let starts = -4;
  world.afterEveryWrite((before) => before || starts++);
  finishMatches(world);
  await world.pass(60_000);
  expect(world.census()).toEqual({ "v1 Ready": 2 });
  expect(starts).toBe(0);
});

test("a place that a finished match left is filled as soon as the buffer needs it", async () => {
  const world = await buffered(2);
  await world.allocate("arena");
  await world.pass(1500);
  finishMatches(world);
  await world.pass(1000);
  await world.allocate("arena");
  await world.pass(1000);
  expect(world.census()).toEqual({ "v1 Allocated": 1, "v1 Ready": 2 });
});

test("waiting requests count as demand", async () => {
  const world = await buffered(2);
  const answers = await world.finish(Promise.all(Array.from({ length: 20 }, () => waiting(world))));
  expect(answers.map(({ state }) => state)).toEqual(Array(20).fill("Allocated"));
  await world.pass(40_000);
  expect(world.census()).toEqual({ "v1 Allocated": 20, "v1 Ready": 2 });
});

test("an unused fleet goes to zero, and both a waiting and a refused request wake it", async () => {
  const world = await buffered(2, { "regatta/scale-to-zero-after": "1m" });
  await world.pass(100_000);
  expect(world.servers()).toEqual([]);
  expect((await world.finish(waiting(world))).state).toBe("Allocated");
  await world.pass(100);
  finishMatches(world);
  await world.pass(130_000);
  expect(world.servers()).toEqual([]);

  expect((await world.allocate("arena")).state).toBe("UnAllocated");
  await world.pass(2000);
  expect(world.census()).toEqual({ "v1 Ready": 2 });
});

test("the scale-down delay holds a fleet at its recent peak", async () => {
  const world = await buffered(2, { "regatta/scale-down-delay": "5m" });
  await world.allocate("arena");
  await world.pass(1500);
  finishMatches(world);
  await world.pass(240_000);
  expect(world.census()).toEqual({ "v1 Ready": 3 });
  await world.pass(120_000);
  expect(world.census()).toEqual({ "v1 Ready": 2 });
});

const buffer = (bufferSize, more?) => ({ type: "Buffer", buffer: { bufferSize, maxReplicas: 50, ...more } });
const statusOf = async (world, name) => (await world.get(FleetAutoscalers, name)).status;
const warningsIn = async (world) =>
  (await world.store.list(Events, { fieldSelector: "type=Warning" })).items.map(({ message }) => message);

async function scaledBy(policy, replicas, server?) {
  const world = await World.start();
  await world.fleet("arena", replicas, { server });
  await world.create(FleetAutoscalers, "arena", { fleetName: "arena", policy });
  await world.pass(5000);
  return world;
}

test("a finished match is replaced after all if the scale-down can then free a lightly used node", async () => {
  const world = await World.start({ nodes: 2, podsPerNode: 4 });
  await world.fleet("arena", 5);
  for (let i = 0; i < 3; i++) await world.allocate("arena");
  await world.create(FleetAutoscalers, "arena", { fleetName: "arena", policy: buffer(2) });
  await world.pass(2000);
  expect(world.perNode()).toEqual({ "node-0": 4, "node-1": 1 });
  // Room for the replacement while the finished match's Pod is still going.
  await world.store.patch(Nodes, { name: "node-0" }, { status: { allocatable: { pods: 5 } } }, "status");
  await world.finish(world.game(world.servers("arena", "Allocated")[0].metadata.name).sdk.shutdown());
  await world.pass(60_000);
  expect(world.perNode()).toEqual({ "node-0": 4 });
});

test("of two autoscalers on one Fleet, the older wins and the other says so", async () => {
  const world = await buffered(2);
  await world.create(FleetAutoscalers, "another", { fleetName: "arena", policy: buffer(9) });
  await world.pass(90_000);
  expect(world.census()).toEqual({ "v1 Ready": 2 });
  expect(await statusOf(world, "another")).toMatchObject({
    ableToScale: false,
    reason: expect.stringContaining("older"),
  });
});

test("a schedule that has ended is no error, and can be edited", async () => {
  const schedule = { between: { end: "2001-01-01T00:00:00Z" }, policy: buffer(9) };
  const world = await scaledBy({ type: "Schedule", schedule }, 2);
  expect(await statusOf(world, "arena")).toMatchObject({ ableToScale: true, desiredReplicas: 2 });
  expect(await warningsIn(world)).toEqual([]);
  const edited = await world.patch(FleetAutoscalers, "arena", {
    spec: { policy: { schedule: { policy: buffer(3) } } },
  });
  expect(edited.spec.policy.schedule.policy).toEqual(buffer(3));
});

test("a failing entry of a chain raises a Warning, though the next one answers", async () => {
  const broken = { type: "Counter", counter: { key: "absent", bufferSize: 1, maxCapacity: 9 } };
  const world = await scaledBy({ type: "Chain", chain: [broken, buffer(3)] }, 1);
  expect(world.census()).toEqual({ "v1 Ready": 3 });
  expect(await warningsIn(world)).toEqual([expect.stringContaining('entry "0" failed')]);
});

test.each([
  [1, { minReplicas: 4 }, "minimum size of 4"],
  [9, { minReplicas: 4 }, "minimum size of 4"],
  [1, { bufferSize: "90%", minReplicas: 1, maxReplicas: 3 }, "maximum size of 3"],
])("ScalingLimited names the bound that was met, from %i with %j", async (replicas, bounds, text) => {
  const world = await scaledBy(buffer(2, bounds), replicas);
  await world.allocate("arena");
  await world.pass(5000);
  expect(await warningsIn(world)).toContainEqual(expect.stringContaining(text));
});

test("a Counter policy does not count servers that are leaving twice", async () => {
  const world = await World.start();
  await world.fleet("arena", 6, { server: { counters: { seats: { capacity: 10 } } } });
  const leaving = world.servers().slice(0, 2);
  for (const { metadata } of leaving) {
    await world.patch(GameServers, metadata.name, { metadata: { finalizers: ["example.test/slow"] } });
    await world.store.delete(GameServers, metadata);
  }
  await world.pass(3000);
  expect(removableServers(world.leader.context, await world.get(Fleets, "arena"))).toHaveLength(6);
  const policy = { type: "Counter", counter: { key: "seats", bufferSize: 30, maxCapacity: 100 } };
  await world.create(FleetAutoscalers, "arena", { fleetName: "arena", policy });
  await world.pass(3000);
  expect(await statusOf(world, "arena")).toMatchObject({ desiredReplicas: 3 });
});
