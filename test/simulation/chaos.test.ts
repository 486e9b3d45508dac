import { describe, expect, test } from "vitest";
import { notFound } from "../../src/resources/api-error.ts";
import { GameServers, Leases, Pods } from "../../src/resources/kinds.ts";
import { runChaos } from "./chaos.ts";

const SEEDS = 200;
const BATCH = 50;

test.each(Array.from({ length: SEEDS / BATCH }, (_, i) => i * BATCH + 1))(
  "every promise holds under faults, and the world settles (50 seeds from %i)",
  async (first) => {
    let matches = 0;
    for (let seed = first; seed < first + BATCH; seed++) matches += (await runChaos(seed)).matches;
    expect(matches).toBeGreaterThan(BATCH);
  },
  180_000,
);

test.each([
  [8, "an unanswered write that a later allocation has covered"],
  [1022, "a stale Pod that replaces a lost match's"],
  [5103, "a stale create that lands while its set is being deleted"],
])("seed %i: %s", async (seed) => {
  expect((await runChaos(seed)).matches).toBeGreaterThan(0);
});

test("a seed replays its run", async () => {
  expect(await runChaos(7)).toEqual(await runChaos(7));
});

const atLatestVersion = async (store, kind, object) => ({
  ...object,
  metadata: {
    ...object.metadata,
    resourceVersion: (await store.get(kind, object.metadata)).metadata.resourceVersion,
  },
});

const unguardedUpdates = (of) => (store) => ({
  ...store,
  update: async (kind, object, part) =>
    store.update(kind, kind === of ? await atLatestVersion(store, kind, object) : object, part),
});

const GUARDS = {
  "the version guard on an allocation": [
    { allocator: unguardedUpdates(GameServers) },
    /allocated|twice|seat|took both|two servers/,
  ],
  "the version guard on a controller's write": [
    { controllers: unguardedUpdates(GameServers) },
    /was ended|overwritten/,
  ],
  "the version guard on an SDK's write": [
    {
      sdk: (store) => ({
        ...store,
        patch: (kind, ref, patch) =>
          store.patch(kind, ref, { ...patch, metadata: { ...patch.metadata, resourceVersion: undefined } }),
      }),
    },
    /overwritten/,
  ],
  "the claim on an idempotency key": [
    {
      allocator: (store) => ({
        ...unguardedUpdates(Leases)(store),
        create: (kind, object) =>
          store.create(kind, object).catch(() => store.patch(kind, object.metadata, object)),
      }),
    },
    /took both|two servers|two seats/,
  ],
  "waiting for the write before the answer": [
    {
      allocator: (store) => ({
        ...store,
        update: (kind, object) => store.update(kind, object).catch(() => object),
      }),
    },
    /before that was stored|lost a seat/,
  ],
  "the check that a Pod is really gone": [
    {
      controllers: (store) => ({
        ...store,
        get: async (kind, ref) =>
          kind === Pods ? Promise.reject(notFound(kind, ref.name)) : store.get(kind, ref),
      }),
    },
    /was ended: PodLost/,
  ],
};

describe("the simulation fails without", () => {
  test.each(Object.entries(GUARDS))(
    "%s",
    async (_guard, [sabotage, expected]) => {
      const failures = [];
      for (let seed = 1; seed <= SEEDS && !failures.some((text) => expected.test(text)); seed++) {
        await runChaos(seed, sabotage).catch((error) => failures.push(error.message));
      }
      expect(failures).toContainEqual(expect.stringMatching(expected));
    },
    180_000,
  );
});
