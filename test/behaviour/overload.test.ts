import { expect, test } from "vitest";
import { BACKLOG_MS_MAX, REQUESTS_MAX } from "../../src/allocation/load-limit.ts";
import { WAITING_PER_NAMESPACE_MAX } from "../../src/allocation/waiting-room.ts";
import { conflict } from "../../src/resources/api-error.ts";
import { CancellableCall } from "../../src/rpc/call.ts";
import { sleep } from "../../src/support/clock.ts";
import { inFleet, World } from "../simulation/world.ts";

const ARENA = { selectors: [inFleet("arena")] };
const WRITE_MS = 1000;

/** Its allocator has one write in flight, which goes through `update`. */
async function withAllocatorWrites(servers, update) {
  const world = await World.start();
  await world.fleet("arena", servers);
  world.sabotage.allocator = (store) => ({ ...store, update: (...write) => update(world, store, write) });
  world.allocator = world.startAllocator({ writesInFlightMax: 1 });
  await world.pass(100);
  return world;
}

const withSlowStore = (servers) =>
  withAllocatorWrites(servers, (world, store, write) =>
    sleep(world.clock, WRITE_MS).then(() => store.update(...write)),
  );

test("callers that leave while their writes wait take no server", async () => {
  const world = await withSlowStore(5);
  const call = new CancellableCall();
  const left = Promise.allSettled(Array.from({ length: 4 }, () => world.request(ARENA, { call })));
  const patient = world.request(ARENA);
  await world.pass(WRITE_MS / 2);
  call.cancel();
  expect((await world.finish(patient)).state).toBe("Allocated");
  expect((await left).map(({ status }) => status)).toEqual(["fulfilled", "rejected", "rejected", "rejected"]);
  await world.pass(5 * WRITE_MS);
  expect(world.census()).toEqual({ "v1 Allocated": 2, "v1 Ready": 3 });
});

test("while the store is far behind, new requests are refused at once, and served again when it has caught up", async () => {
  const world = await withSlowStore(12);
  const queued = Promise.all(Array.from({ length: 10 }, () => world.request(ARENA)));
  await world.pass(BACKLOG_MS_MAX + 100);
  // No time passes for this one.
  await expect(world.request(ARENA)).rejects.toMatchObject({
    code: 14,
    message: expect.stringContaining("overloaded"),
  });
  expect((await world.finish(queued)).map(({ state }) => state)).toEqual(Array(10).fill("Allocated"));
  expect((await world.allocate("arena")).state).toBe("Allocated");
});

test("requests beyond the limit are refused before they read their key", async () => {
  const world = await World.start();
  const keyed = (key) => ({ ...ARENA, metadata: { annotations: { "regatta/idempotency-key": key } } });
  for (let i = 0; i < REQUESTS_MAX; i++) void world.request(keyed("held"));
  await expect(world.request(keyed("one more"))).rejects.toThrow(
    `${REQUESTS_MAX} requests are already under way`,
  );
});

test("a full waiting room refuses at once", async () => {
  const world = await World.start();
  const waiting = { ...ARENA, metadata: { annotations: { "regatta/wait": "1m" } } };
  for (let i = 0; i < WAITING_PER_NAMESPACE_MAX; i++) void world.request(waiting);
  expect((await world.request(waiting)).message).toContain("too many requests wait already");
});

test("a request that loses every race is told Contention", async () => {
  const world = await withAllocatorWrites(1, (_world, _store, [kind, { metadata }]) =>
    Promise.reject(conflict(kind, metadata.name, "somebody else was first")),
  );
  expect((await world.allocate("arena")).state).toBe("Contention");
});
