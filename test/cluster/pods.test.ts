import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { TOKEN_PATH } from "../../src/gameservers/pod.ts";
import { KubernetesStore } from "../../src/api-client/store.ts";
import { GameServers, Pods } from "../../src/resources/kinds.ts";
import { fromFleet } from "../support/allocator-clients.ts";
import { Cluster, testGame } from "../support/cluster.ts";
import { exchange, tell } from "../support/player.ts";
import { REGATTA, run } from "../support/run.ts";

const REQUEST =
  "apiVersion: allocation.agones.dev/v1\nkind: GameServerAllocation\nspec: { selectors: [{ matchLabels: { agones.dev/fleet: guess } }] }";
const BYSTANDER = {
  name: "other",
  image: "regatta-example-game",
  imagePullPolicy: "IfNotPresent",
  command: ["node", "-e", "process.on('SIGTERM', process.exit); setInterval(() => {}, 1e6)"],
};
const stateOf = (cluster, name) =>
  expect.poll(async () => (await cluster.get(GameServers, name)).status.state, { timeout: 60_000 });

async function readyServer(cluster, name, spec) {
  await cluster.create(GameServers, name, spec);
  await stateOf(cluster, name).toBe("Ready");
  return (await cluster.get(GameServers, name)).status;
}

test("the example fleet runs in real Pods, is allocated through every front, and answers on its host port", async () => {
  const cluster = await Cluster.connect();
  await cluster.output("apply", "--wait", "-f", "examples/fleet.yaml", "-f", "examples/autoscaler.yaml");
  expect(
    await cluster.kubectl("create --dry-run=server -f - -o jsonpath={.status.state}", { input: REQUEST }),
  ).toBe("UnAllocated");
  const answers = [
    await cluster.grpc(fromFleet("guess")),
    (await cluster.rest(fromFleet("guess"))).body,
    JSON.parse(await cluster.kubectl("create -f - -o json", { input: REQUEST })).status,
    JSON.parse(await cluster.output("allocate", "guess", "--wait", "60s", "-o", "json")).status,
  ];
  for (const answer of answers) expect(await exchange(answer, "PING")).toBe(`PONG ${answer.gameServerName}`);
  expect(answers[0].addresses).toContainEqual(expect.objectContaining({ type: "PodIP" }));
  expect(await cluster.output("get", "fleet")).toContain("guess");
  expect(await cluster.output("logs", answers[0].gameServerName)).toContain("state: Allocated");
  expect(await cluster.output("doctor")).not.toMatch(/^fault/m);
  await exchange(answers[0], "EXIT");
  await cluster.until("guess", "Allocated", 3);
});

test("matches are protected from eviction, through the scale subresource and the budget", async () => {
  const cluster = await Cluster.connect();
  await cluster.fleet("kept", 5, testGame());
  await readyServer(cluster, "loose", testGame({ eviction: { safe: "Always" } }));
  const { gameServerName: name } = await cluster.grpc(fromFleet("kept"));
  const scaled = async (count) => (await cluster.tryKubectl(`scale gs/${name} --replicas=${count}`)).code;
  expect([await scaled(1), await scaled(0), await scaled(2)]).toEqual([0, 1, 1]);

  const budget =
    "get pdb agones-gameserver-safe-to-evict-false -o jsonpath={.status.expectedPods},{.status.disruptionsAllowed}";
  await expect.poll(() => cluster.kubectl(budget), { timeout: 120_000 }).toBe("5,0");
  const evict = (pod) =>
    cluster.tryKubectl(`create --raw /api/v1/namespaces/default/pods/${pod}/eviction -f -`, {
      input: JSON.stringify({ apiVersion: "policy/v1", kind: "Eviction", metadata: { name: pod } }),
    });
  expect((await evict(name)).stderr).toContain("disruption budget");
  expect((await evict("loose")).code).toBe(0);
  await expect.poll(() => cluster.output("why", "loose")).toContain("Evicted");
});

test("pings are enforced beside a game's own probe, and a crash is noticed beside a second container", async () => {
  const cluster = await Cluster.connect();
  const livenessProbe = { exec: { command: ["node", "--version"] }, timeoutSeconds: 30, periodSeconds: 60 };
  const health = { initialDelaySeconds: 10, periodSeconds: 1, failureThreshold: 3 };
  const [probed, paired] = await Promise.all([
    readyServer(cluster, "probed", testGame({ health, container: { livenessProbe } })),
    readyServer(cluster, "paired", testGame({ more: [BYSTANDER] })),
  ]);
  const listing = [
    "exec",
    "paired",
    "-c",
    "other",
    "--",
    "node",
    "-p",
    `fs.existsSync("${TOKEN_PATH}/token")`,
  ];
  expect((await run(["kubectl", ...listing])).stdout.trim()).toBe("false");
  await tell(probed, "mute");
  await tell(paired, "log", "out of cheese");
  await tell(paired, "exit", 3);
  await stateOf(cluster, "probed").toBe("Unhealthy");
  await expect
    .poll(() => cluster.output("why", "paired"))
    .toMatch(/Exited: exit code 3[\s\S]*\| out of cheese/);

  // Whoever may not read Pod logs gets the cause and not the log.
  await cluster.tryKubectl("create role viewer --verb=get,list --resource=gameservers,fleets,leases");
  await cluster.tryKubectl("create rolebinding viewer --role=viewer --serviceaccount=default:default");
  const { cluster: access } = JSON.parse(await cluster.kubectl("config view --raw -o json")).clusters[0];
  const user = { token: await cluster.kubectl("create token default") };
  const kubeconfig = {
    "current-context": "c",
    clusters: [{ name: "c", cluster: access }],
    users: [{ name: "c", user }],
    contexts: [{ name: "c", context: { cluster: "c", user: "c" } }],
  };
  const { stdout } = await run(["bash", "-c", `${REGATTA.join(" ")} why paired --kubeconfig <(cat)`], {
    input: JSON.stringify(kubeconfig),
  });
  expect(stdout).toMatch(/exit code 3[\s\S]*only those who may read Pod logs/);
});

test("a sidecar outlasts a saturated node, and its restart does not end a match", async () => {
  const cluster = await Cluster.connect();
  await cluster.fleet(
    "arena",
    1,
    testGame({ health: { initialDelaySeconds: 10, periodSeconds: 2, failureThreshold: 3 } }),
  );
  const match = await cluster.grpc(fromFleet("arena"));
  const hogs = Array.from({ length: 8 * availableParallelism() }, () =>
    spawn("timeout", ["25", "sh", "-c", "while :; do :; done"]),
  );
  onTestFinished(() => hogs.forEach((hog) => hog.kill()));
  await pause(25_000);
  const pod = () => cluster.get(Pods, match.gameServerName);
  expect((await pod()).status.initContainerStatuses[0].restartCount).toBe(0);
  expect(await tell(match, "report")).toMatchObject({ watchErrors: 0 });

  await cluster.kill(await pod(), "agones-gameserver-sidecar");
  await expect
    .poll(async () => (await pod()).status.initContainerStatuses[0])
    .toMatchObject({ restartCount: 1, state: { running: {} } });
  await pause(12_000);
  expect((await cluster.get(GameServers, match.gameServerName)).status.state).toBe("Allocated");
  expect((await tell(match, "report")).watchErrors).toBeGreaterThan(0);
});

test("the SDK's account can change only its own server, and only what an SDK may", async () => {
  const cluster = await Cluster.connect();
  await Promise.all(["mine", "yours"].map((name) => readyServer(cluster, name, testGame())));
  const token = await cluster.kubectl(
    "create token agones-sdk --bound-object-kind Pod --bound-object-name mine",
  );
  const { tls } = await cluster.connection.credentials();
  const credentials = async () => ({ tls: { ca: tls.ca }, headers: { authorization: `Bearer ${token}` } });
  const sdk = new KubernetesStore({ ...cluster.connection, credentials });
  const outcomeOf = (name, patch) =>
    sdk.patch(GameServers, { namespace: "default", name }, patch).then(
      () => "stored",
      ({ message }) => message,
    );

  expect(
    await outcomeOf("mine", {
      metadata: { labels: { "agones.dev/sdk-map": "moon" } },
      status: { state: "Allocated" },
    }),
  ).toBe("stored");
  expect(await outcomeOf("yours", { status: { state: "Shutdown" } })).toContain("only its own");
  for (const patch of [
    { metadata: { labels: { "agones.dev/fleet": "other" } } },
    { metadata: { annotations: { "agones.dev/dev-address": "192.0.2.1" } } },
    { metadata: { finalizers: null } },
    { spec: { health: { disabled: true } } },
    { status: { address: "192.0.2.1" } },
    { status: { addresses: [{ type: "ExternalIP", address: "192.0.2.1" }] } },
    { status: { state: "Creating" } },
  ]) {
    expect(await outcomeOf("mine", patch), JSON.stringify(patch)).toContain("the SDK's account may");
  }
});
