// What everything above `Store` may rely on. It runs against each store.
import { expect, onTestFinished, test } from "vitest";
import { Cache } from "../../src/control/cache.ts";
import { follow } from "../../src/control/follow.ts";
import { AllocationPolicies as Policies, Fleets, Namespaces, typeOf } from "../../src/resources/kinds.ts";
import { controlledBy } from "../../src/resources/meta.ts";
import { systemClock } from "../../src/support/clock.ts";
import { createLog } from "../../src/support/log.ts";

/** `open` gives a store with a garbage collector, and whose lists come in pages of fewer than ten. */
export function storeContract(open) {
  async function fresh() {
    const store = await open();
    const { metadata } = await store.create(Namespaces, {
      ...typeOf(Namespaces),
      metadata: { generateName: "contract-" },
    });
    const namespace = metadata.name;
    const create = (name, more?, spec = { priority: 1, weight: 1 }) =>
      store.create(Policies, { ...typeOf(Policies), metadata: { name, namespace, ...more }, spec });
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    return { store, namespace, create, ref: (name) => ({ namespace, name }), signal: stop.signal };
  }

  test("a create gives an identity, and refuses a name that is taken or an object that is invalid", async () => {
    const { store, create, ref } = await fresh();
    const created = await create("a");
    expect(created.metadata).toMatchObject({
      uid: expect.any(String),
      resourceVersion: expect.any(String),
      generation: 1,
    });
    expect(await store.get(Policies, ref("a"))).toEqual(created);
    expect((await create(undefined, { generateName: "b-" })).metadata.name).toMatch(/^b-[a-z0-9]{5}$/);
    await expect(create("a")).rejects.toMatchObject({ code: 409, reason: "AlreadyExists" });
    await expect(create("c", {}, { priority: -1, weight: 1 })).rejects.toMatchObject({
      code: 422,
      details: { causes: [{ field: "spec.priority" }] },
    });
    await expect(store.get(Policies, ref("c"))).rejects.toMatchObject({ code: 404, reason: "NotFound" });
  });

  test("of many writes from one version, one lands", async () => {
    const { store, create } = await fresh();
    const object = await create("a");
    const { resourceVersion } = object.metadata;
    const writes = [2, 3, 4, 5].flatMap((weight) => [
      store.update(Policies, { ...object, spec: { priority: 1, weight } }),
      store.patch(Policies, object.metadata, { metadata: { resourceVersion }, spec: { weight } }),
    ]);
    const outcomes = (await Promise.allSettled(writes)).map(({ reason }) => reason?.reason ?? "stored");
    expect(outcomes.sort((a, b) => a.localeCompare(b))).toEqual([...Array(7).fill("Conflict"), "stored"]);
  });

  test("a write that changes nothing keeps the version, a patch merges, and an int64 is exact", async () => {
    const { store, create } = await fresh();
    const object = await create("a", { labels: { kept: "1", dropped: "1" } });
    expect((await store.update(Policies, object)).metadata.resourceVersion).toBe(
      object.metadata.resourceVersion,
    );
    const patched = await store.patch(Policies, object.metadata, {
      metadata: { labels: { dropped: null } },
      spec: { weight: 2n ** 62n + 1n },
    });
    expect([patched.metadata.labels, patched.spec, patched.metadata.generation]).toEqual([
      { kept: "1" },
      { priority: 1, weight: 2n ** 62n + 1n },
      2,
    ]);
  });

  test("status is written apart from the rest", async () => {
    const { store, namespace } = await fresh();
    const spec = {
      replicas: 0,
      template: {
        spec: { template: { spec: { containers: [{ name: "game", image: "game", command: ["game"] }] } } },
      },
    };
    const { metadata } = await store.create(Fleets, {
      ...typeOf(Fleets),
      metadata: { name: "a", namespace },
      spec,
    });
    expect(
      (await store.patch(Fleets, metadata, { status: { readyReplicas: 9 } })).status?.readyReplicas,
    ).not.toBe(9);
    expect(
      await store.patch(Fleets, metadata, { spec: { replicas: 9 }, status: { readyReplicas: 9 } }, "status"),
    ).toMatchObject({ spec: { replicas: 0 }, status: { readyReplicas: 9 } });
  });

  test("a list is whole across pages, and takes selectors", async () => {
    const { store, create, namespace } = await fresh();
    await Promise.all(
      Array.from({ length: 25 }, (_, i) => create(`p${i}`, { labels: { odd: String(i % 2 === 1) } })),
    );
    const count = async (scope?) => (await store.list(Policies, { namespace, ...scope })).items.length;
    expect([
      await count(),
      await count({ labelSelector: "odd in (true),!other" }),
      await count({ fieldSelector: "metadata.name=p3" }),
    ]).toEqual([25, 12, 1]);
  });

  test("a watch resumes in order, and shows an object that leaves its selector as deleted", async () => {
    const { store, create, namespace, signal } = await fresh();
    const { resourceVersion } = await store.list(Policies, { namespace });
    const { metadata } = await create("a", { labels: { seen: "yes" } });
    await store.patch(Policies, metadata, { spec: { weight: 2 } });
    const events = [];
    void store.watch(
      Policies,
      { namespace, labelSelector: "seen=yes", resourceVersion, signal },
      ({ type }) => type === "BOOKMARK" || events.push(type),
    );
    await store.patch(Policies, metadata, { metadata: { labels: { seen: "no" } } });
    await expect.poll(() => events).toEqual(["ADDED", "MODIFIED", "DELETED"]);
  });

  test("a follower ends up with the truth though its watches keep breaking", async () => {
    const { store, create, namespace, signal } = await fresh();
    const brief = (kind, options, onEvent) =>
      store.watch(kind, { ...options, signal: AbortSignal.timeout(30) }, onEvent);
    const cache = new Cache();
    void follow(
      {
        store: { list: (...args) => store.list(...args), watch: brief },
        clock: systemClock,
        log: createLog("error"),
        signal,
      },
      Policies,
      { namespace },
      cache,
    );
    for (let i = 0; i < 20; i++) {
      const { metadata } = await create(`p${i}`);
      if (i % 2) await store.delete(Policies, metadata);
    }
    await expect.poll(() => cache.size).toBe(10);
  });

  test("a delete honours preconditions and finalizers, and takes dependents with it", async () => {
    const { store, create, ref } = await fresh();
    const owner = await create("owner", { finalizers: ["example.test/hold"] });
    await create("dependent", { ownerReferences: [controlledBy(owner)] });
    await expect(
      store.delete(Policies, ref("owner"), { preconditions: { uid: "other" } }),
    ).rejects.toMatchObject({ reason: "Conflict" });
    await store.delete(Policies, ref("owner"));
    expect((await store.get(Policies, ref("owner"))).metadata.deletionTimestamp).toBeDefined();
    await store.patch(Policies, ref("owner"), { metadata: { finalizers: null } });
    await expect
      .poll(async () => (await store.list(Policies, ref(""))).items, { timeout: 90_000 })
      .toEqual([]);
  });
}
