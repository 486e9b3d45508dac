import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { AllocationPolicies, FleetAutoscalers, Fleets, Secrets } from "../../src/resources/kinds.ts";
import { fromFleet, restAllocator } from "../support/allocator-clients.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { tell } from "../support/player.ts";

const tiny = (more?) => gameSpec({ command: TINY_GAME, ...more });
const buffer = (bufferSize, seconds) => ({
  fleetName: "arena",
  policy: { type: "Buffer", buffer: { bufferSize, maxReplicas: 10 } },
  sync: { fixedInterval: { seconds } },
});
const metricsOf = async ({ store }) =>
  (await (await store.client.stream({ path: "/metrics" })).toArray()).join("");

/** Passes a client's bytes on, and nothing back once `isDeaf` says so. */
async function lossyLink(endpoint, isDeaf) {
  const [host, port] = endpoint.split(":");
  const link = createServer((client) => {
    const server = connect(Number(port), host).on("error", () => client.destroy());
    client.on("error", () => {}).pipe(server);
    server
      .on("data", (chunk) => void isDeaf().then((drops) => drops || client.write(chunk)))
      .on("close", () => client.destroy());
  });
  onTestFinished(() => void link.close());
  await once(link.listen(0, host), "listening");
  return `${host}:${link.address().port}`;
}

test("an answer dropped, the allocator killed, the request repeated twice at once: one server is Allocated", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 3, tiny({ counters: { players: { capacity: 9 } } }));
  const request = fromFleet(
    "arena",
    { "regatta/idempotency-key": "ticket-1" },
    { counters: { players: { action: "Increment", amount: 2 } } },
  );
  const isAllocated = async () =>
    (await machine.servers("arena", "Allocated").catch(() => [true])).length > 0;
  const dropped = restAllocator(
    await lossyLink(machine.endpoint, isAllocated),
    machine.tls,
  )(request).catch(() => "no answer");
  const [first] = await machine.until("arena", "Allocated", 1);
  await machine.stop();
  expect(await dropped).toBe("no answer");

  await machine.up();
  const wrapped = {
    ...request,
    counters: { players: { action: { value: "Increment" }, amount: { value: 2 } } },
  };
  const answers = await Promise.all([machine.grpc(wrapped), machine.rest(request).then(({ body }) => body)]);
  expect(answers.map(({ gameServerName }) => gameServerName)).toEqual([
    first.metadata.name,
    first.metadata.name,
  ]);
  expect(await machine.servers("arena", "Allocated")).toMatchObject([
    { status: { counters: { players: { count: 2 } } } },
  ]);
  expect(await machine.rest(fromFleet("arena", request.metadata.annotations))).toMatchObject({
    status: 422,
    body: { code: 9 },
  });
});

test("3 waiting requests against a buffer of 2 all succeed", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 2, tiny());
  await machine.create(FleetAutoscalers, "arena", buffer(2, 600));
  const answers = await Promise.all(
    [1, 2, 3].map(() => machine.grpc(fromFleet("arena", { "regatta/wait": "30s" }))),
  );
  expect(new Set(answers.map(({ gameServerName }) => gameServerName)).size).toBe(3);
});

test("a fleet at zero serves a waiting request and returns to zero", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 0, gameSpec());
  await machine.create(FleetAutoscalers, "arena", buffer(1, 1), {
    annotations: { "regatta/scale-to-zero-after": "2s" },
  });
  await expect
    .poll(async () => (await machine.get(FleetAutoscalers, "arena")).status?.reason)
    .toContain("at zero");
  await tell(await machine.grpc(fromFleet("arena", { "regatta/wait": "30s" })), "sdk", "shutdown");
  await expect.poll(async () => (await machine.get(Fleets, "arena")).spec.replicas).toBe(0);
  await machine.until("arena", undefined, 0);
});

test("matches that end in five ways show five causes, in `why` and in metrics", async () => {
  const machine = await Machine.start();
  await machine.fleet(
    "arena",
    6,
    gameSpec({ health: { initialDelaySeconds: 8, periodSeconds: 1, failureThreshold: 3 } }),
  );
  const take = (annotations?) => machine.grpc(fromFleet("arena", annotations));
  const [finished, crashed, silent] = [await take(), await take(), await take()];
  const claim = { "regatta/claim-within": "3s" };
  const [unclaimed, overdue, claimed] = [
    await take(claim),
    await take({ "regatta/max-match-duration": "1s" }),
    await take(claim),
  ];
  await tell(claimed, "sdk", "setAnnotation", "claimed", "yes");
  await tell(finished, "sdk", "shutdown");
  await tell(crashed, "log", "out of cheese");
  await tell(crashed, "exit", 3);
  await tell(silent, "mute");

  const why = ({ gameServerName }) =>
    expect.poll(async () => (await machine.cli("why", gameServerName)).stdout);
  await why(finished).toMatch(/with a match in play. Shutdown/);
  await why(crashed).toMatch(/with a match in play. Exited: exit code 3[\s\S]*\| out of cheese/);
  await why(silent).toMatch(/with a match in play. MissedPings/);
  await why(unclaimed).toMatch(/Unclaimed/);
  await why(overdue).toMatch(/Overdue/);
  await why(claimed).toMatch(/is Allocated on local/);
  const counted = (await metricsOf(machine)).match(
    /(?<=regatta_gameservers_ended_total\{cause=")\w+(?=",in_match="true".* 1$)/gm,
  );
  expect(counted.sort()).toEqual(["Exited", "MissedPings", "Overdue", "Shutdown", "Unclaimed"]);
});

test("a broken rollout stalls and says why, undo mends it, and restart replaces the idle servers", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 4, tiny());
  await machine.patch(Fleets, "arena", {
    spec: { template: { spec: tiny({ container: { command: ["sh", "-c", "echo no map; exit 7"] } }) } },
  });
  await expect
    .poll(() => machine.output("why", "arena"))
    .toMatch(/not at its size.*exit code 7[\s\S]*\| no map/);
  expect(await machine.cli("rollout", "status", "arena", "--timeout", "1s")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("exit code 7"),
  });
  expect((await machine.servers("arena", "Ready")).length).toBeGreaterThanOrEqual(3);
  expect(await machine.cli("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/ok +ports.*\nfault +fleets/),
  });

  await machine.output("rollout", "undo", "arena", "--wait");
  const names = async () => (await machine.until("arena", "Ready", 4)).map(({ metadata }) => metadata.name);
  const before = await names();
  await machine.output("rollout", "restart", "arena", "--wait");
  expect((await names()).filter((name) => before.includes(name))).toEqual([]);
});

test("draining one machine finishes its matches and starts no more", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 2, gameSpec());
  const match = await machine.grpc(fromFleet("arena"));
  const drained = machine.output("drain", "local");
  await expect.poll(() => machine.output("nodes")).toMatch(/local +closed +1 +0 +1 in play/);
  await expect(machine.grpc(fromFleet("arena"))).rejects.toThrow("RESOURCE_EXHAUSTED");
  await expect
    .poll(async () => (await tell(match, "report")).latest.objectMeta.annotationsMap)
    .toContainEqual(["status.regatta/draining", "true"]);
  await tell(match, "sdk", "shutdown");
  expect(await drained).toContain("no game servers left");

  await machine.output("drain", "local", "--undo");
  await machine.until("arena", "Ready", 2);
});

test("multi-cluster allocation goes by priority, repeats a key at one cluster, and ends in a plain refusal", async () => {
  const [near, far] = await Promise.all([Machine.start(), Machine.start()]);
  await Promise.all([near.fleet("arena", 1, tiny()), far.fleet("arena", 2, tiny())]);
  const stringData = { "tls.crt": far.tls.cert, "tls.key": far.tls.key, "ca.crt": far.tls.ca };
  await near.store.create(Secrets, { metadata: { name: "far", namespace: "default" }, stringData });
  await near.create(AllocationPolicies, "near", {
    priority: 1,
    weight: 1,
    connectionInfo: { namespace: "default" },
  });
  await near.create(AllocationPolicies, "far", {
    priority: 2,
    weight: 1,
    connectionInfo: { namespace: "default", secretName: "far", allocationEndpoints: [far.endpoint] },
  });
  const ask = (annotations?) =>
    near.grpc(fromFleet("arena", annotations, { multiClusterSetting: { enabled: true } }));

  expect((await ask()).source).toBe("local");
  const keyed = await ask({ "regatta/idempotency-key": "k" });
  expect(keyed.source).toBe(far.endpoint);
  await near.output("scale", "arena", "2", "--wait");
  expect((await ask({ "regatta/idempotency-key": "k" })).gameServerName).toBe(keyed.gameServerName);
  expect([(await ask()).source, (await ask()).source]).toEqual(["local", far.endpoint]);
  await expect(ask()).rejects.toThrow("RESOURCE_EXHAUSTED");
});
