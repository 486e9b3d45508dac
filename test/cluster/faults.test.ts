import { once } from "node:events";
import { rmSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { connect } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { SYSTEM_NAMESPACE } from "../../lab/allocator.ts";
import { collectionRoute } from "../../src/api-client/routes.ts";
import { AllocationPolicies, Fleets, Secrets } from "../../src/resources/kinds.ts";
import { fromFleet, restAllocator } from "../support/allocator-clients.ts";
import { Cluster, SEATS, seatOf, steadyLoad, takeSeat, testGame } from "../support/cluster.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { tell } from "../support/player.ts";
import { output, run } from "../support/run.ts";

const API_OUTAGE_SECONDS = 60;
const TMPFS = 0x01_02_19_94;

/** Runs `disturb` with a match in play and ten allocations a second, and checks that neither came to harm. */
async function underLoad(disturb, annotationsFor = (_index) => ({})) {
  const cluster = await Cluster.connect();
  await cluster.fleet("seats", 2, testGame(SEATS));
  const match = await cluster.grpc(takeSeat());
  const before = (await cluster.servers()).map(({ metadata }) => metadata.uid);
  const load = steadyLoad((index) => cluster.grpc(takeSeat(annotationsFor(index))));
  await pause(1000);
  await disturb(cluster);
  await expect
    .poll(() => cluster.grpc(takeSeat({ "regatta/idempotency-key": `after-${before[0]}` })), {
      timeout: 90_000,
    })
    .toBeDefined();
  await pause(1000);
  const { answers, errors } = await load.stop();

  expect(new Set(answers.map(seatOf)).size).toBe(answers.length);
  const servers = await cluster.servers();
  const taken = servers.reduce((sum, { status }) => sum + status.counters.players.count, 0) - 2;
  expect(taken).toBeGreaterThanOrEqual(answers.length);
  expect(taken).toBeLessThanOrEqual(answers.length + errors.length);
  expect(servers.map(({ metadata }) => metadata.uid)).toEqual(before);
  expect(await tell(match, "report")).toMatchObject({
    watchErrors: 0,
    states: expect.toSatisfy((states) => states.at(-1) === "Allocated"),
  });
  await cluster.patch(Fleets, "seats", { spec: { replicas: 3 } });
  await cluster.until("seats", undefined, 3);
  return errors;
}

const settled = (cluster) =>
  cluster.kubectl(`-n ${SYSTEM_NAMESPACE} wait --for=condition=Ready pod --all --timeout=120s`);
const helm = (...args) => output(["helm", "--namespace", SYSTEM_NAMESPACE, ...args, "--wait"]);
const oldPodsGone = (cluster) =>
  expect
    .poll(() => cluster.kubectl(`-n ${SYSTEM_NAMESPACE} get pods`), { timeout: 90_000 })
    .not.toContain("Terminating");

test("killing the leading controller and the writing allocator ends no match and hands nothing out twice", () =>
  underLoad(
    async (cluster) => {
      for (const lease of ["agones-controller-lock", "regatta-allocator-writer"])
        await cluster.kill(await cluster.holderOf(lease));
      await pause(3000);
      await settled(cluster);
    },
    (index) => (index % 2 ? { "regatta/idempotency-key": `${process.pid}-${index}` } : {}),
  ));

test("nor does killing the API server and keeping it away for a minute", { timeout: 300_000 }, () =>
  underLoad(async (cluster) => {
    await output(["lab/cluster", "crash", "kube-apiserver", String(API_OUTAGE_SECONDS)]);
    await pause(API_OUTAGE_SECONDS * 1000);
    await expect
      .poll(() => cluster.kubectl("create --dry-run=server -f lab/probe.yaml"), { timeout: 120_000 })
      .toBeDefined();
  }),
);

test("nor does a full disk under etcd", { timeout: 300_000 }, async () => {
  const ballast = join(process.env.LAB_INSIDE, "etcd/ballast");
  onTestFinished(() => rmSync(ballast, { force: true }));
  const errors = await underLoad(async (cluster) => {
    expect(statfsSync(dirname(ballast)).type, "start the cluster with LAB_ETCD_DISK").toBe(TMPFS);
    expect((await run(["cp", "/dev/zero", ballast])).stderr).toContain("No space left");
    // etcd has set some room aside.
    const large = {
      metadata: { namespace: "default", generateName: "large-", labels: { large: "yes" } },
      stringData: { text: "x".repeat(1e6) },
    };
    const send = () =>
      cluster.store.client.request({
        ...collectionRoute(Secrets, "default"),
        method: "POST",
        body: large,
        timeoutMs: 5000,
      });
    await expect.poll(() => send().catch(() => "refused"), { timeout: 90_000, interval: 1 }).toBe("refused");
    await pause(10_000);
    rmSync(ballast);
    await expect.poll(() => cluster.kubectl("delete secrets -l large"), { timeout: 120_000 }).toBeDefined();
  });
  expect(errors.filter((text) => !text.includes("UNAVAILABLE"))).toEqual([]);
});

test("an upgrade with a changed gate, and its rollback, fail no request", { timeout: 300_000 }, async () => {
  const errors = await underLoad(async (cluster) => {
    await helm(
      "upgrade",
      "regatta",
      "chart",
      "--reuse-values",
      "--set",
      "agones.featureGates=PlayerTracking=true&SidecarContainers=false",
    );
    await oldPodsGone(cluster);
    const [{ status }] = await cluster.fleet("plain", 1, testGame({ players: { initialCapacity: 4 } }));
    expect(await tell(status, "alpha", "getPlayerCapacity")).toBe(4);
    await tell(status, "sdk", "shutdown");
    await cluster.output("delete", "fleet", "plain", "--force");
    await cluster.until("plain", undefined, 0);
    await helm("rollback", "regatta");
    await oldPodsGone(cluster);
  });
  expect(errors).toEqual([]);
});

test("renewed certificates are taken up without a restart or a failed request", async () => {
  const errors = await underLoad(async (cluster) => {
    const serial = async () => {
      const [host, port] = cluster.endpoint.split(":");
      const socket = connect({ ...cluster.tls, host, port: Number(port) });
      await once(socket, "secureConnect");
      const { serialNumber } = socket.getPeerCertificate();
      socket.destroy();
      return serialNumber;
    };
    const old = await serial();
    await cluster.kubectl(`-n ${SYSTEM_NAMESPACE} delete secret allocator-tls regatta-internal-tls`);
    await expect.poll(serial).not.toBe(old);
    await cluster.kubectl("create --dry-run=server -f lab/probe.yaml");
  });
  expect(errors).toEqual([]);
});

test("a cluster and a single machine allocate from each other", async () => {
  const cluster = await Cluster.connect();
  const address = cluster.connection.server.hostname;
  const machine = await Machine.start(["--allocator-listen", address]);
  await Promise.all([
    cluster.fleet("in-pods", 1, testGame()),
    machine.fleet("in-processes", 1, gameSpec({ command: TINY_GAME })),
  ]);
  const ask = async (from, to, fleet) => {
    const stringData = { "tls.crt": to.tls.cert, "tls.key": to.tls.key, "ca.crt": to.tls.ca };
    const { metadata } = await from.store.create(Secrets, {
      metadata: { generateName: "peer-", namespace: "default" },
      stringData,
    });
    await from.create(AllocationPolicies, "peer", {
      priority: 1,
      weight: 1,
      connectionInfo: { namespace: "default", secretName: metadata.name, allocationEndpoints: [to.endpoint] },
    });
    const request = fromFleet(fleet, {}, { multiClusterSetting: { enabled: true } });
    await expect
      .poll(async () => (await restAllocator(from.endpoint, from.tls)(request)).body)
      .toMatchObject({ source: to.endpoint });
    expect(await to.servers(fleet, "Allocated")).toHaveLength(1);
  };
  await ask(cluster, machine, "in-processes");
  await ask(machine, cluster, "in-pods");
});

test(
  "uninstalling leaves games running and protected, and installing again carries on",
  { timeout: 300_000 },
  async () => {
    const cluster = await Cluster.connect();
    await cluster.fleet("arena", 1, testGame());
    const match = await cluster.grpc(fromFleet("arena"));
    await helm("uninstall", "regatta");
    await tell(match, "sdk", "setLabel", "still", "here");
    await expect
      .poll(() => cluster.kubectl("get gs -l agones.dev/sdk-still=here -o name"))
      .toContain(match.gameServerName);
    expect(await cluster.kubectl("get pdb -o name")).toContain("safe-to-evict-false");

    await output(["lab/cluster", "up"]);
    await cluster.patch(Fleets, "arena", { spec: { replicas: 2 } });
    await cluster.until("arena", "Ready", 1);
    expect(await tell(match, "report")).toMatchObject({ watchErrors: 0 });
  },
);
