import { expect, test } from "vitest";
import { ApiError } from "../../src/resources/api-error.ts";
import { GameServers, Nodes, Pods } from "../../src/resources/kinds.ts";
import { readPostMortems } from "../../src/postmortems/record.ts";
import { serverSpec, World } from "../simulation/world.ts";

const stateOf = (world, name) => world.server(name)?.status.state;

async function readyServer(world, name, more?, metadata?) {
  await world.create(GameServers, name, serverSpec(more), metadata);
  await world.until(() => stateOf(world, name) === "Ready");
  await world.pass(100);
  return world.server(name);
}

test("a server gets ports, an address and a Pod, and goes only after its Pod", async () => {
  const world = await World.start({ nodes: 1 });
  const ports = [
    { name: "both", containerPort: 1, protocol: "TCPUDP" },
    { name: "through", portPolicy: "Passthrough" },
    { name: "fixed", portPolicy: "Static", containerPort: 2, hostPort: 7000 },
    { name: "inner", portPolicy: "None", containerPort: 3 },
    { name: "bare", portPolicy: "None", protocol: "TCPUDP" },
  ];
  const { status } = await readyServer(world, "one", { ports });
  expect(status).toMatchObject({ address: "node-0.test", nodeName: "node-0" });
  expect(Object.fromEntries(status.ports.map(({ name, port }) => [name, port]))).toEqual({
    "both-tcp": 7001,
    "both-udp": 7001,
    through: 7002,
    fixed: 7000,
    inner: 3,
    "bare-tcp": 0,
    "bare-udp": 0,
  });
  expect((await world.get(Pods, "one")).spec.containers[0].ports).toEqual([
    { containerPort: 1, hostPort: 7001, protocol: "TCP" },
    { containerPort: 7002, hostPort: 7002, protocol: "UDP" },
    { containerPort: 2, hostPort: 7000, protocol: "UDP" },
    { containerPort: 3, protocol: "UDP" },
    { containerPort: 1, hostPort: 7001, protocol: "UDP" },
  ]);

  await world.store.delete(GameServers, { namespace: "default", name: "one" });
  await world.until(() => !world.server("one"));
  expect((await world.store.list(Pods)).items).toEqual([]);
});

test("a fleet's server takes four writes to be Ready", async () => {
  const world = await World.start();
  const states = [];
  world.afterEveryWrite((_before, after) => states.push(after.status.state));
  await world.fleet("one", 1);
  // The fourth creates the Pod.
  expect(states).toEqual(["Creating", "Scheduled", "Ready"]);
});

test("ports repeat only once all are in use, and assignments survive a restart", async () => {
  const world = await World.start({ settings: { portRanges: { default: { min: 7000, max: 7003 } } } });
  await world.fleet("first", 3);
  world.leader.crash();
  world.startLeader();
  await world.fleet("second", 5);
  expect(world.census(({ status }) => status.ports[0].port)).toEqual({ 7000: 2, 7001: 2, 7002: 2, 7003: 2 });
});

test("a status given at creation is dropped, so a re-applied export starts afresh", async () => {
  const world = await World.start();
  await world.store.create(GameServers, {
    metadata: { name: "export", namespace: "default" },
    spec: serverSpec(),
    status: { state: "Allocated" },
  });
  await world.until(() => stateOf(world, "export") === "Ready");
  expect(world.game("export")).toBeDefined();
});

test("a development server is Ready without a Pod, and can be allocated", async () => {
  const world = await World.start();
  const ports = [{ name: "game", portPolicy: "Static", hostPort: 9999, containerPort: 9999 }];
  await readyServer(world, "dev", { ports }, { annotations: { "agones.dev/dev-address": "192.0.2.1" } });
  expect(world.games.size).toBe(0);
  expect(await world.finish(world.request({}))).toMatchObject({
    address: "192.0.2.1",
    ports: [{ port: 9999 }],
  });
});

test.each([
  ["an exit with an error", (game) => game.exit(3), "Unhealthy", "Exited", "exit code 3"],
  ["a clean exit", (game) => game.exit(0), undefined, "Exited", "exit code 0"],
  [
    "running out of memory",
    (game) => game.exit(137, "OOMKilled"),
    "Unhealthy",
    "OutOfMemory",
    "memory limit",
  ],
  [
    "a crash beside a container that lives on",
    (game) => game.report("Running", { terminated: { exitCode: 1 } }),
    "Unhealthy",
    "Exited",
    "exit code 1",
  ],
  ["silence", (game) => (game.isMute = true), "Unhealthy", "MissedPings", "3 periods"],
  ["Shutdown", (game) => void game.sdk.shutdown(), undefined, "Shutdown", "called Shutdown"],
  [
    "a deleted Pod",
    (game) => game.world.store.delete(Pods, game.pod.metadata),
    "Unhealthy",
    "PodLost",
    "deleted",
  ],
  [
    "an eviction",
    (game) =>
      game.world.store.patch(
        Pods,
        game.pod.metadata,
        { status: { phase: "Failed", reason: "Evicted" } },
        "status",
      ),
    "Unhealthy",
    "Evicted",
    "evicted",
  ],
])("%s ends a match, and leaves its cause", async (_how, end, state, cause, details) => {
  const world = await World.start();
  await readyServer(world, "one");
  await world.finish(world.request({}));
  await end(world.game("one"));
  await world.pass(30_000);
  expect(stateOf(world, "one")).toBe(state);
  expect(await readPostMortems(world.store, "default")).toMatchObject([
    { name: "one", cause, details: expect.stringContaining(details), lastState: "Allocated" },
  ]);
});

test("a Pod that went while no controller ran is noticed", async () => {
  const world = await World.start();
  await readyServer(world, "one");
  world.leader.crash();
  await world.store.delete(Pods, { namespace: "default", name: "one" }, { gracePeriodSeconds: 0 });
  await world.pass(1000);
  world.startLeader();
  await world.pass(1000);
  expect(stateOf(world, "one")).toBe("Unhealthy");
});

test("a changed node address replaces an idle server, and leaves a match running", async () => {
  const world = await World.start({ nodes: 1 });
  await readyServer(world, "match");
  await world.finish(world.request({}));
  await readyServer(world, "idle");
  await world.store.patch(
    Nodes,
    { name: "node-0" },
    { status: { addresses: [{ type: "ExternalIP", address: "192.0.2.9" }] } },
    "status",
  );
  await world.pass(1000);
  expect(world.server("match").status).toMatchObject({ state: "Allocated", address: "192.0.2.9" });
  expect(stateOf(world, "idle")).toBe("Unhealthy");
});

test("a Pod that is refused gives Error with the reason, and one without a node says so", async () => {
  const quota = (store) => ({
    ...store,
    create: (kind, object) =>
      object.metadata.name === "refused"
        ? Promise.reject(new ApiError(403, "Forbidden", "exceeded quota"))
        : store.create(kind, object),
  });
  const world = await World.start({ nodes: 0, sabotage: { controllers: quota } });
  await world.create(GameServers, "refused", serverSpec());
  await world.create(GameServers, "waiting", serverSpec());
  await world.pass(1000);
  expect(world.server("refused")).toMatchObject({
    status: { state: "Error" },
    metadata: {
      annotations: {
        "status.regatta/end-cause": "PodRefused: exceeded quota",
        "agones.dev/errored-at": expect.any(String),
      },
    },
  });
  expect(world.server("waiting")).toMatchObject({
    status: { state: "Starting" },
    metadata: { annotations: { "status.regatta/waiting-for": "Unschedulable: no node has room" } },
  });

  await world.addNode("late");
  await world.until(() => stateOf(world, "waiting") === "Ready");
  expect(world.server("waiting").metadata.annotations).not.toHaveProperty(["status.regatta/waiting-for"]);
});

test("records are bounded, and a large scale-down does not push out a failure", async () => {
  const world = await World.start({ podsPerNode: 1000 });
  await readyServer(world, "failed");
  world.game("failed").exit(1);
  await world.fleet("large", 1200);
  await world.scale("large", 0);
  await world.until(() => world.servers("large").length === 0);
  await world.pass(3000);
  const records = await readPostMortems(world.store, "default");
  expect(records.filter(({ cause }) => cause === "ScaleDown").length).toBe(1000);
  expect(records).toContainEqual(expect.objectContaining({ name: "failed", isFailure: true }));
});

test.each([
  [{ containerPort: 1, range: "absent" }, "spec.ports[0].range"],
  [{ containerPort: 1, portPolicy: "Static" }, "spec.ports[0].hostPort"],
])("the port %j, which could get no number, is refused", async (port, field) => {
  const world = await World.start();
  await expect(world.create(GameServers, "one", serverSpec({ ports: [port] }))).rejects.toThrow(field);
});

test("a Static port's number is not assigned to others, and no server gets one number twice", async () => {
  const world = await World.start({ settings: { portRanges: { default: { min: 7000, max: 7002 } } } });
  const numbersOf = async (name, ports) =>
    (await readyServer(world, name, { ports })).status.ports.map(({ port }) => port);
  const dynamic = (count) => Array.from({ length: count }, (_, i) => ({ containerPort: i + 1 }));
  await numbersOf("fixed", [{ portPolicy: "Static", containerPort: 1, hostPort: 7000 }]);
  expect(await numbersOf("two", dynamic(2))).toEqual([7001, 7002]);
  expect(new Set(await numbersOf("three", dynamic(3))).size).toBe(3);
});

test("a match whose Pod is being deleted goes on, and takes no more players", async () => {
  const world = await World.start();
  await world.fleet("arena", 1);
  const { gameServerName: name } = await world.allocate("arena");
  const join = () => world.finish(world.request({ selectors: [{ gameServerState: "Allocated" }] }));
  expect((await join()).state).toBe("Allocated");
  await world.patch(Pods, name, { metadata: { finalizers: ["example.test/slow"] } });
  await world.store.delete(Pods, { namespace: "default", name });
  await world.pass(500);
  expect(stateOf(world, name)).toBe("Allocated");
  expect((await join()).state).toBe("UnAllocated");
});

test("a listener that throws is reported, and the others still hear of the change", async () => {
  const world = await World.start();
  const heard = [];
  world.afterEveryWrite(() => {
    throw new Error("a bug");
  });
  world.afterEveryWrite((_before, after) => heard.push(after.status.state));
  await readyServer(world, "one");
  expect(heard.at(-1)).toBe("Ready");
  expect(world.errors[0]).toMatchObject({ message: expect.stringContaining("default/one") });
});
