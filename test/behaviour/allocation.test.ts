import { describe, expect, test } from "vitest";
import { KEY_LIFETIME_MS } from "../../src/allocation/keys/expiry.ts";
import { GameServers, Leases } from "../../src/resources/kinds.ts";
import { CancellableCall } from "../../src/rpc/call.ts";
import { setMetadata } from "../../src/sdk/metadata-edits.ts";
import { updateCounter } from "../../src/sdk/tally-edits.ts";
import { inFleet, World } from "../simulation/world.ts";

const many = (world, count, request) =>
  world.finish(Promise.all(Array.from({ length: count }, (_, i) => request(i))));
const seat = (more?) => {
  const counters = { players: { minAvailable: 1 } };
  return {
    selectors: [inFleet("lobby", { counters, gameServerState: "Allocated" }), inFleet("lobby", { counters })],
    counters: { players: { action: "Increment", amount: 1 } },
    ...more,
  };
};
const lobby = (world, replicas, capacity, more?) =>
  world.fleet("lobby", replicas, { server: { counters: { players: { capacity } } }, ...more });
const countsIn = (world) =>
  world
    .servers()
    .map(({ status }) => status.counters.players.count)
    .sort((a, b) => b - a);
const keyed = (key) => ({ metadata: { annotations: { "regatta/idempotency-key": key } } });

test("concurrent requests share servers, fill each before the next, and are stored together", async () => {
  const world = await World.start();
  await lobby(world, 4, 10);
  let writes = -4;
  world.afterEveryWrite(() => writes++);
  const answers = await many(world, 25, () => world.request(seat()));
  await world.pass(100);
  expect(countsIn(world)).toEqual([10, 10, 5, 0]);
  expect(
    new Set(answers.map(({ gameServerName, counters }) => `${gameServerName} ${counters.players.count}`))
      .size,
  ).toBe(25);
  expect(writes).toBeLessThanOrEqual(6);
});

test("two allocators that race never give out one server or seat twice", async () => {
  const world = await World.start();
  await lobby(world, 10, 3);
  const allocators = [world.allocator, world.startAllocator()];
  const answers = await many(world, 40, (i) => world.request(seat(), { allocator: allocators[i % 2] }));
  await world.pass(100);
  expect(answers.filter(({ state }) => state === "Allocated")).toHaveLength(30);
  expect(countsIn(world)).toEqual(Array(10).fill(3));
});

test.each([
  [
    "a decrement stops at zero",
    { counters: { c: { action: "Decrement", amount: 9 } } },
    { counters: { c: { count: 0 } } },
  ],
  [
    "a lowered capacity cuts the count",
    { counters: { c: { capacity: 1 } } },
    { counters: { c: { count: 1, capacity: 1 } } },
  ],
  [
    "a lowered capacity cuts a list's tail",
    { lists: { l: { capacity: 1 } } },
    { lists: { l: { values: ["a"] } } },
  ],
  [
    "deleting an absent value succeeds",
    { lists: { l: { deleteValues: ["z"] } } },
    { lists: { l: { values: ["a", "b"] } } },
  ],
  [
    "a value is swapped in a full list",
    { lists: { l: { addValues: ["c"], deleteValues: ["a"] } } },
    { lists: { l: { values: ["b", "c"] } } },
  ],
  [
    "a value that is already there needs no room",
    { lists: { l: { addValues: ["a"] } } },
    { state: "Allocated" },
  ],
  [
    "a full list is no match",
    { lists: { l: { addValues: ["c"] } } },
    { message: expect.stringContaining('1 Ready without room in list "l"') },
  ],
  [
    "too large an increment is no match",
    { counters: { c: { action: "Increment", amount: 4 } } },
    { message: expect.stringContaining('without room in counter "c"') },
  ],
  [
    "an unknown counter is no match",
    { counters: { x: { capacity: 1 } } },
    { message: expect.stringContaining('without a counter "x"') },
  ],
])("%s", async (_claim, actions, expected) => {
  const world = await World.start();
  await world.fleet("one", 1, {
    server: { counters: { c: { count: 2, capacity: 5 } }, lists: { l: { capacity: 2, values: ["a", "b"] } } },
  });
  expect(await world.allocate("one", {}, actions)).toMatchObject(expected);
});

test("a refusal explains itself", async () => {
  const world = await World.start();
  await lobby(world, 3, 0);
  const why = async (spec) => (await world.finish(world.request(spec))).message;
  expect(await why(seat())).toContain(
    'selector 2: wanted Ready, found 3 Ready without the room asked for in counter "players"',
  );
  expect(await why({ selectors: [inFleet("loby")] })).toContain(
    'no fleet named loby in namespace default (did you mean "lobby"?)',
  );
  expect(await why({ selectors: [{ matchLabels: { map: "moon" } }] })).toContain(
    "no server has the label map=moon",
  );
});

describe("an idempotency key", () => {
  test("gives the same answer and acts once: at once, on another replica and after the server has gone", async () => {
    const world = await World.start();
    await lobby(world, 3, 10);
    const allocators = [world.allocator, world.startAllocator()];
    const answers = await many(world, 6, (i) =>
      world.request(seat(keyed("k")), { allocator: allocators[i % 2] }),
    );
    await world.pass(100);
    expect(countsIn(world)).toEqual([1, 0, 0]);
    const [{ gameServerName }] = answers;
    expect(answers.map((answer) => answer.gameServerName)).toEqual(Array(6).fill(gameServerName));

    await world.finish(world.game(gameServerName).sdk.shutdown());
    await world.pass(2000);
    expect(
      await world.finish(world.request(seat(keyed("k")), { allocator: world.startAllocator() })),
    ).toMatchObject({ gameServerName });
  });

  test("is refused for a different request, is not used up by a refusal, and runs out", async () => {
    const world = await World.start();
    expect((await world.finish(world.request(seat(keyed("k"))))).state).toBe("UnAllocated");
    await lobby(world, 2, 10);
    expect((await world.finish(world.request(seat(keyed("k"))))).state).toBe("Allocated");
    await expect(world.finish(world.request(keyed("k")))).rejects.toThrow(
      "already used for a different request",
    );

    const held = async () =>
      (await world.store.list(Leases, { labelSelector: "regatta/idempotency" })).items.length;
    await world.pass(KEY_LIFETIME_MS - 5000);
    expect(await held()).toBe(1);
    await world.pass(10_000);
    expect(await held()).toBe(0);
  });
});

describe("waiting", () => {
  const wait = { "regatta/wait": "30s" };

  test("is first come, first served, and a caller that has left takes no server", async () => {
    const world = await World.start();
    await world.fleet("arena", 0);
    const [served, left] = [[], new CancellableCall()];
    const ask = (name, call?) =>
      world.request({ selectors: [inFleet("arena")], metadata: { annotations: wait } }, { call }).then(
        ({ state }) => served.push(`${name} ${state}`),
        () => served.push(`${name} left`),
      );
    const all = Promise.all([ask("a", left), ask("b"), ask("c"), ask("d")]);
    await world.pass(1000);
    left.cancel();
    await world.scale("arena", 1);
    await world.pass(2000);
    await world.scale("arena", 2);
    await world.finish(all);
    expect(served).toEqual(["a left", "b Allocated", "c Allocated", "d UnAllocated"]);
  });
});

describe("terms", () => {
  const claim = (world, name) => world.game(name).sdk.post(setMetadata("annotations", "claimed", "yes"));
  const causes = (world) => {
    const seen = [];
    world.afterEveryWrite(
      (before, after) =>
        before?.status.state === "Allocated" &&
        after.status.state === "Shutdown" &&
        seen.push(after.metadata.annotations["status.regatta/end-cause"]),
    );
    return seen;
  };

  test("an unconfirmed match is reclaimed, a confirmed one never, and a reused server confirms anew", async () => {
    const world = await World.start();
    await world.fleet("arena", 1);
    const ended = causes(world);
    const { gameServerName: name } = await world.allocate("arena", { "regatta/claim-within": "10s" });
    await world.pass(100);
    await claim(world, name);
    await world.pass(60_000);
    expect(ended).toEqual([]);

    await world.finish(world.game(name).sdk.ready());
    await world.pass(100);
    await world.allocate("arena", { "regatta/claim-within": "10s" });
    await world.pass(11_000);
    expect(ended).toEqual([expect.stringContaining("Unclaimed")]);
  });

  test("the claim's clock restarts after an outage", async () => {
    const world = await World.start();
    await world.fleet("arena", 1);
    const { gameServerName: name } = await world.allocate("arena", { "regatta/claim-within": "10s" });
    await world.pass(1000);
    world.setStoreDown(true);
    await world.pass(60_000);
    world.setStoreDown(false);
    await world.pass(9000);
    await claim(world, name);
    await world.pass(60_000);
    expect(world.server(name).status.state).toBe("Allocated");
  });

  test("an overdue match is stopped, and a reused server inherits no limit", async () => {
    const world = await World.start();
    await world.fleet("arena", 2);
    const ended = causes(world);
    const limit = { "regatta/max-match-duration": "1m", "regatta/claim-within": "2m" };
    const { gameServerName: reused } = await world.allocate("arena", limit);
    await world.allocate("arena", limit);
    await world.pass(100);
    await world.finish(world.game(reused).sdk.ready());
    await world.finish(world.game(reused).sdk.allocate());
    await world.pass(59_000);
    expect(ended).toEqual([]);
    await world.pass(300_000);
    expect(ended).toEqual([expect.stringContaining("Overdue")]);
    expect(world.server(reused).status.state).toBe("Allocated");
  });

  test("a later room's terms do not end the match that a server already holds", async () => {
    const world = await World.start();
    await lobby(world, 1, 5);
    await world.finish(world.request(seat()));
    await world.finish(
      world.request(
        seat({
          metadata: { annotations: { "regatta/claim-within": "1s", "regatta/max-match-duration": "1s" } },
        }),
      ),
    );
    await world.pass(60_000);
    expect(world.census()).toEqual({ "v1 Allocated": 1 });
  });
});

test.each([
  ["declared rooms", { "regatta/ready-when-empty": "players" }],
  ["a call of Ready", undefined],
])("closing the last room never loses to a new one, in 1,000 races (%s)", async (_how, annotations) => {
  const world = await World.start();
  await lobby(world, 1, 2, { template: { annotations } });
  const [{ metadata }] = world.servers();
  const { sdk } = world.game(metadata.name);
  const outcomes = { readyWithRoom: 0, wentReady: 0 };
  world.afterEveryWrite((before, { status }) => {
    if (status.state === "Ready" && status.counters.players.count > 0) outcomes.readyWithRoom++;
    if (status.state === "Ready" && before?.status.state === "Allocated") outcomes.wentReady++;
  });
  const closeRoom = async () => {
    const { status } = await sdk.changeTally("players", updateCounter("players", { countDiff: -1n }));
    if (!annotations && status.counters.players.count === 0) await sdk.ready();
  };
  const later = (action) =>
    new Promise((resolve) => world.clock.after(world.random() * 30, () => resolve(action())));
  await world.finish(world.request(seat()));
  for (let race = 0; race < 1000; race++) {
    await world.pass(30);
    await world.finish(Promise.all([later(closeRoom), later(() => world.request(seat()))]));
  }
  expect((await world.get(GameServers, metadata.name)).status).toMatchObject({
    state: "Allocated",
    counters: { players: { count: 1 } },
  });
  expect(outcomes.readyWithRoom).toBe(0);
  expect(outcomes.wentReady).toBeGreaterThan(100);
});
