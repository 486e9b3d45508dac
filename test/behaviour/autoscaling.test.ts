import { expect, test } from "vitest";
import { FleetAutoscalers } from "../../src/resources/kinds.ts";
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
