import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { simulatedSpec } from "../../lab/fleets.ts";
import { Context } from "../../src/control/context.ts";
import { Fleets, GameServers, Nodes } from "../../src/resources/kinds.ts";
import { createLog } from "../../src/support/log.ts";
import { fromFleet } from "../support/allocator-clients.ts";
import { Cluster } from "../support/cluster.ts";
import { background } from "../support/run.ts";

const sizes = async (cluster, fleet) => Object.values(await cluster.perNode(fleet)).sort((a, b) => a - b);
const names = (servers) => servers.map(({ metadata }) => metadata.name);

async function scale(cluster, fleet, replicas, left = replicas) {
  await cluster.patch(Fleets, fleet, { spec: { replicas } });
  return cluster.until(fleet, undefined, left);
}

/** Calls `listener` with every server after each change. */
async function afterEveryWrite({ store }, listener) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const servers = new Context({ store, log: createLog("error"), signal: stop.signal }).mirror(GameServers);
  await servers.synced;
  servers.subscribe(() => listener([...servers.values()]));
}

test("Packed fills few nodes and empties the least used first, and never takes a match; Distributed stays even", async () => {
  const cluster = await Cluster.connect();
  await cluster.simulate(4, 10);
  await cluster.fleet("packed", 14, simulatedSpec());
  expect(await sizes(cluster, "packed")).toEqual([4, 10]);
  await scale(cluster, "packed", 10);
  expect(await sizes(cluster, "packed")).toEqual([10]);
  const match = await cluster.grpc(fromFleet("packed"));
  expect(names(await scale(cluster, "packed", 0, 1))).toEqual([match.gameServerName]);
  await cluster.output("delete", "fleet", "packed", "--force");
  await cluster.until("packed", undefined, 0);

  const template = {
    spec: {
      ...simulatedSpec().template.spec,
      containers: [{ name: "game", image: "game", resources: { requests: { cpu: "4", memory: "16Gi" } } }],
    },
  };
  await cluster.fleet("spread", 16, simulatedSpec({ template }), { scheduling: "Distributed" });
  expect(await sizes(cluster, "spread")).toEqual([4, 4, 4, 4]);
  await scale(cluster, "spread", 8);
  expect(await sizes(cluster, "spread")).toEqual([2, 2, 2, 2]);
});

test("2 Ready scaled to 7 and at once to 3 keeps the 2 that were Ready", async () => {
  const cluster = await Cluster.connect();
  await cluster.simulate(1);
  const spec = simulatedSpec();
  const ready = await cluster.fleet("arena", 2, {
    ...spec,
    template: { ...spec.template, metadata: { annotations: { "lab.local/start-ms": "4000" } } },
  });
  await scale(cluster, "arena", 7);
  expect(names(await scale(cluster, "arena", 3))).toEqual(expect.arrayContaining(names(ready)));
});

test("kubectl drain, under load, costs no Ready server and no match, and ends when the match does", async () => {
  const cluster = await Cluster.connect();
  await cluster.simulate(2);
  await cluster.fleet("arena", 6, simulatedSpec());
  const match = await cluster.grpc(fromFleet("arena"));
  expect(await cluster.perNode("arena")).toEqual({ [match.nodeName]: 6 });
  let leastAvailable = Infinity;
  await afterEveryWrite(cluster, (servers) => {
    const available = servers.filter(
      ({ status }) => status.state === "Ready" || status.state === "Allocated",
    ).length;
    leastAvailable = Math.min(leastAvailable, available);
  });
  await expect
    .poll(() => cluster.kubectl("get pdb -o jsonpath={..expectedPods}"), { timeout: 120_000 })
    .toBe("6");

  const drain = background(["kubectl", "drain", match.nodeName]);
  for (let round = 0; round < 30; round++) {
    const { gameServerName } = await cluster.grpc(fromFleet("arena"));
    await pause(100);
    await cluster.patch(GameServers, gameServerName, { status: { state: "Ready" } });
  }
  await expect.poll(async () => (await cluster.perNode("arena"))[match.nodeName]).toBe(1);
  expect(leastAvailable).toBe(6);
  expect(await cluster.get(GameServers, match.gameServerName)).toMatchObject({
    status: { state: "Allocated" },
    metadata: { annotations: { "status.regatta/draining": "true" } },
  });
  expect(await cluster.output("nodes")).toMatch(/draining +1 +0 +1 in play/);
  expect(drain.exitCode, drain.output).toBeNull();

  await cluster.patch(GameServers, match.gameServerName, { status: { state: "Shutdown" } });
  expect((await drain.exited)[0]).toBe(0);
});

test("compaction brings one idle server on each of 3 nodes to one, with Ready never below 3, and then rests", async () => {
  const cluster = await Cluster.connect();
  await cluster.simulate(3, 1);
  await cluster.fleet("arena", 3, simulatedSpec());
  for (const name of Object.keys(await cluster.perNode("arena")))
    await cluster.store.patch(Nodes, { name }, { status: { allocatable: { pods: "10" } } }, "status");
  let leastReady = Infinity;
  let changes = 0;
  expect(await cluster.output("compact", "--dry-run")).not.toContain("start");
  expect((await cluster.output("compact", "arena", "--dry-run")).match(/ start /g)).toHaveLength(2);
  await afterEveryWrite(cluster, (servers) => {
    changes++;
    leastReady = Math.min(leastReady, servers.filter(({ status }) => status.state === "Ready").length);
  });

  await cluster.output("compact", "arena");
  await expect.poll(() => sizes(cluster, "arena"), { timeout: 60_000 }).toEqual([3]);
  await expect.poll(() => cluster.kubectl("get nodes -o jsonpath={..taints}")).not.toContain("regatta");
  const settled = changes;
  await pause(12_000);
  expect({ leastReady, changes }).toEqual({ leastReady: 3, changes: settled });
});
