import { describe, expect, onTestFinished, test } from "vitest";
import { Context } from "../../src/control/context.ts";
import { KubernetesStore } from "../../src/api-client/store.ts";
import { startGarbageCollector } from "../../src/local/garbage-collector.ts";
import { LocalStore } from "../../src/local/store/local-store.ts";
import { Leases } from "../../src/resources/kinds.ts";
import { DEFAULT_SETTINGS as settings } from "../../src/resources/settings.ts";
import { createLog } from "../../src/support/log.ts";
import { VirtualClock } from "../simulation/virtual-clock.ts";
import { Machine } from "../support/machine.ts";
import { storeContract } from "./contract.ts";

describe("in process", () =>
  storeContract(async () => {
    const [store, stop] = [new LocalStore({ settings }), new AbortController()];
    onTestFinished(() => stop.abort());
    await startGarbageCollector(
      new Context({ store, settings, log: createLog("error"), signal: stop.signal }),
    );
    return store;
  }));

describe("through the machine's API", () =>
  storeContract(async () => new KubernetesStore((await Machine.start()).connection, { pageSize: 7 })));

const lease = (name) => ({ metadata: { name, namespace: "default" } });

test("a watch from a version that is no longer held is told so", async () => {
  const store = new LocalStore({ settings, historyLength: 4 });
  for (let i = 0; i < 20; i++) await store.create(Leases, lease(`l${i}`));
  await expect(
    store.watch(Leases, { resourceVersion: "2", signal: AbortSignal.timeout(1000) }, () => {}),
  ).rejects.toMatchObject({ code: 410 });
});

test("history is let go after a while, however little has changed", async () => {
  const clock = new VirtualClock();
  const store = new LocalStore({ settings, clock });
  const resumeFrom = ({ metadata: { resourceVersion } }) =>
    store.watch(Leases, { resourceVersion, signal: AbortSignal.abort() }, () => {});
  const old = await store.create(Leases, lease("old"));
  const seen = await store.create(Leases, lease("seen"));
  await resumeFrom(old);
  await clock.run(120_000);
  await store.create(Leases, lease("new"));
  await resumeFrom(seen);
  await expect(resumeFrom(old)).rejects.toMatchObject({ code: 410 });
});

test("nobody sees a write before it is durable, and one that fails leaves nothing", async () => {
  const commits = [];
  const journal = {
    read: () => ({ version: 0, objects: [] }),
    write: () => new Promise((...settlers) => commits.push(settlers)),
  };
  const store = new LocalStore({ settings, journal });
  const names = async () => (await store.list(Leases)).items.map(({ metadata }) => metadata.name);
  const [kept, lost] = [
    store.create(Leases, lease("kept")),
    names().then(() => store.create(Leases, lease("lost"))),
  ];
  expect(await names()).toEqual([]);
  commits.shift()[0]();
  await kept;
  await expect.poll(() => commits).toHaveLength(1);
  commits.shift()[1](new Error("no space left"));
  await expect(lost).rejects.toThrow("no space left");
  expect(await names()).toEqual(["kept"]);
});
