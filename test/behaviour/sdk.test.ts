import { expect, test } from "vitest";
import { DEFAULT_GATES } from "../../src/resources/gates.ts";
import { GameServers } from "../../src/resources/kinds.ts";
import { setMetadata } from "../../src/sdk/metadata-edits.ts";
import {
  addListValue,
  connectPlayer,
  removeListValue,
  updateCounter,
  updateList,
} from "../../src/sdk/tally-edits.ts";
import { World } from "../simulation/world.ts";

async function oneGame() {
  const world = await World.start({ settings: { gates: { ...DEFAULT_GATES, PlayerTracking: true } } });
  const server = {
    counters: { seats: { capacity: 1 } },
    lists: { names: { capacity: 2 } },
    players: { initialCapacity: 1 },
  };
  await world.fleet("arena", 1, { server });
  const [
    {
      metadata: { name },
    },
  ] = world.servers();
  const stored = async () => {
    await world.pass(5000);
    return world.server(name);
  };
  return { world, stored, sdk: world.game(name).sdk, edit: (patch) => world.patch(GameServers, name, patch) };
}

/** The game's calls are answered while it cannot reach the store, and `meanwhile` lands before them. */
async function cutOff(world, calls, meanwhile = async () => {}) {
  world.setStoreDown(true);
  const answers = await world.finish(calls());
  await meanwhile();
  world.setStoreDown(false);
  return answers;
}

const ALLOCATION = {
  metadata: { annotations: { "agones.dev/last-allocated": "2030-01-01T00:00:00Z" } },
  status: { state: "Allocated" },
};

test.each([
  ["a queued Ready", async (sdk) => sdk.reserve(0).then(() => sdk.ready())],
  ["a queued Reserve", (sdk) => sdk.reserve(1)],
])("%s never overwrites a newer allocation", async (_name, calls) => {
  const { world, sdk, edit, stored } = await oneGame();
  await cutOff(
    world,
    () => calls(sdk),
    () => edit(ALLOCATION),
  );
  expect((await stored()).status.state).toBe("Allocated");
});

test("nor does a reservation that runs out", async () => {
  const { world, sdk, edit, stored } = await oneGame();
  await world.finish(sdk.reserve(1));
  await cutOff(
    world,
    () => world.pass(2000),
    () => edit(ALLOCATION),
  );
  expect((await stored()).status.state).toBe("Allocated");
});

test("setting one label leaves an outside change of another alone", async () => {
  const { sdk, edit, stored } = await oneGame();
  await sdk.post(setMetadata("labels", "map", "desert"));
  await stored();
  await edit({ metadata: { labels: { "agones.dev/sdk-map": "moon" } } });
  await sdk.post(setMetadata("labels", "round", "2"));
  expect((await stored()).metadata.labels).toMatchObject({
    "agones.dev/sdk-map": "moon",
    "agones.dev/sdk-round": "2",
  });
});

test.each(["a/b", "k".repeat(60)])(
  "the key %s, which cannot be stored with its prefix, is refused",
  (key) => {
    expect(() => setMetadata("labels", key, "value")).toThrow("invalid key");
  },
);

test("an acknowledged increment and append are kept, though others have meanwhile filled the server", async () => {
  const { world, sdk, edit, stored } = await oneGame();
  const calls = async () => {
    await sdk.changeTally("seats", updateCounter("seats", { countDiff: 1n }));
    await sdk.changeTally("names", addListValue("names", "ann"));
  };
  const filled = { counters: { seats: { count: 1 } }, lists: { names: { values: ["x", "y"] } } };
  await cutOff(world, calls, () => edit({ status: filled }));
  expect((await stored()).status).toMatchObject({
    counters: { seats: { count: 2 } },
    lists: { names: { values: ["x", "y", "ann"] } },
  });
});

test("replies show pending list changes, and a new capacity does not discard them", async () => {
  const { world, sdk, stored } = await oneGame();
  const valuesAfter = async (edit) => (await sdk.changeTally("names", edit)).status.lists.names.values;
  const replies = await cutOff(world, async () => [
    await valuesAfter(addListValue("names", "ann")),
    await valuesAfter(addListValue("names", "bob")),
    await valuesAfter(removeListValue("names", "ann")),
    await valuesAfter(updateList("names", { capacity: 9n, values: [], paths: ["capacity"] }, 1000)),
  ]);
  expect(replies).toEqual([["ann"], ["ann", "bob"], ["bob"], ["bob"]]);
  expect((await stored()).status.lists.names).toEqual({ capacity: 9, values: ["bob"] });
});

test("player data follows an outside edit", async () => {
  const { sdk, edit, stored } = await oneGame();
  await edit({ status: { players: { capacity: 2, count: 1, ids: ["ann"] } } });
  await stored();
  await sdk.post(connectPlayer("bob"));
  expect((await stored()).status.players).toEqual({ capacity: 2, count: 2, ids: ["ann", "bob"] });
});

test("a watch misses no change that comes while its first message is being sent", async () => {
  const { world, sdk, edit } = await oneGame();
  const watch = sdk.watchers.read(new AbortController().signal);
  await watch.next();
  for (const round of ["1", "2"]) await edit({ metadata: { labels: { round } } });
  await world.pass(100);
  const rounds = [await watch.next(), await watch.next()].map(({ value }) => value.metadata.labels.round);
  expect(rounds).toEqual(["1", "2"]);
});
