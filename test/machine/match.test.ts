import { statSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { expect, test } from "vitest";
import { collectionRoute } from "../../src/api-client/routes.ts";
import { AllocatorClient } from "../../src/matchmaking/client.main.ts";
import { Allocations, Fleets } from "../../src/resources/kinds.ts";
import { createAuthority, issueCertificate } from "../../src/support/certificates.ts";
import { fromFleet, restAllocator } from "../support/allocator-clients.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { exchange } from "../support/player.ts";
import { output } from "../support/run.ts";

test("the example fleet is allocated through every front, is played on, and refills", async () => {
  const machine = await Machine.start();
  await machine.output("apply", "--wait", "-f", "examples/fleet.yaml", "-f", "examples/autoscaler.yaml");
  const wait = { "regatta/wait": "30s" };
  const client = new AllocatorClient({ url: `https://${machine.endpoint}`, tls: machine.tls });
  const answers = [
    await machine.grpc(fromFleet("guess", { ...wait, mode: "duel" })),
    (await machine.rest(fromFleet("guess", wait))).body,
    await client.allocate({ selectors: [{ fleet: "guess" }], waitMs: 30_000 }),
  ];
  for (const answer of answers) expect(await exchange(answer, "PING")).toBe(`PONG ${answer.gameServerName}`);
  expect(answers[0].metadata.annotations).toMatchObject({ mode: "duel" });
  expect(answers[0].metadata.annotations).not.toHaveProperty(["regatta/wait"]);

  const address = await machine.output("allocate", "guess", "--wait", "30s");
  expect(await output([process.execPath, "examples/play.js", address])).toContain("CORRECT");
  for (const answer of answers) await exchange(answer, "EXIT");
  await machine.until("guess", "Allocated", 0);
  await machine.until("guess", undefined, 3);
  await machine.until("guess", "Ready", 3);
});

test("200 requests against 100 servers, while the fleet scales down, get none twice and none that is then removed", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 100, gameSpec({ command: TINY_GAME }));
  await machine.grpc(fromFleet("none")).catch(() => {});
  const ask = (i) =>
    new Promise((resolve) => setTimeout(resolve, i / 4)).then(() => machine.grpc(fromFleet("arena")));
  const requests = Promise.allSettled(Array.from({ length: 200 }, (_, i) => ask(i)));
  await ask(0).catch(() => {});
  await machine.patch(Fleets, "arena", { spec: { replicas: 0 } });
  const outcomes = await requests;
  const given = outcomes.flatMap(({ value }) => value?.gameServerName ?? []);
  expect(new Set(given).size).toBe(given.length);
  expect(outcomes.flatMap(({ reason }) => (reason && reason.code !== 8 ? reason : []))).toEqual([]);
  const left = await machine.until("arena", undefined, given.length + 1);
  expect(left.map(({ metadata }) => metadata.name)).toEqual(expect.arrayContaining(given));
  expect(left.every(({ status }) => status.state === "Allocated")).toBe(true);
});

test("REST answers in Agones' dialect, and refuses what it cannot read", async () => {
  const machine = await Machine.start();
  await machine.fleet(
    "arena",
    1,
    gameSpec({ command: TINY_GAME, counters: { gold: { capacity: 2n ** 63n - 1n } } }),
  );
  const failure = async (...args) =>
    machine.rest(...args).then(({ status, body }) => [status, body.code, body.message]);
  expect(await failure("{")).toEqual([400, 3, expect.stringContaining("not JSON")]);
  expect(await failure("{}", { path: "/other" })).toEqual([404, 5, "Not Found"]);
  expect(await failure("", { method: "GET" })).toEqual([501, 12, "Method Not Allowed"]);
  expect(await failure(`{"x":"${"x".repeat(2e6)}"}`)).toEqual([413, 3, expect.stringContaining("limit")]);
  expect(await failure(fromFleet("arena", { "regatta/wiat": "1s" }))).toEqual([
    500,
    422,
    expect.stringContaining('did you mean "regatta/wait"'),
  ]);
  expect(await failure({ counters: { gold: { action: "Incremnt", amount: 1 } } })).toEqual([
    500,
    422,
    expect.stringContaining("spec.counters.gold.action"),
  ]);
  expect(await failure({ gameServerSelectors: [{ gameServerState: "Allocated" }] })).toEqual([
    429,
    8,
    expect.stringContaining("found 1 Ready"),
  ]);

  const { body } = await machine.rest({
    counters: { gold: { action: "Increment", amount: "9007199254740993" } },
  });
  expect(body).toMatchObject({
    source: "local",
    lists: {},
    counters: { gold: { count: "9007199254740993", capacity: "9223372036854775807" } },
  });
});

test("nothing is open: the allocator needs our certificate, the API our token, and the files are private", async () => {
  const machine = await Machine.start();
  const validity = { now: Date.now(), days: 1 };
  const stranger = await issueCertificate(
    await createAuthority("Regatta", validity),
    { name: "matchmaker", usages: ["client"] },
    validity,
  );
  const { ca } = machine.tls;
  for (const tls of [{ ca }, { ca, ...stranger }])
    await expect(restAllocator(machine.endpoint, tls)({})).rejects.toThrow();

  const { headers } = await machine.connection.credentials();
  const statusWith = (options) =>
    new Promise((resolve) =>
      request(new URL("/api/v1/pods", machine.connection.server), { ca, ...options }, (reply) =>
        resolve(reply.resume().statusCode),
      ).end(),
    );
  expect(await statusWith({ headers })).toBe(200);
  expect(await statusWith({})).toBe(401);
  expect(await statusWith(machine.tls)).toBe(401);
  expect(await statusWith({ headers: { ...headers, origin: "https://example.test" } })).toBe(403);
  for (const path of ["kubeconfig", "allocator/client.key", "pki", "store", "host/orders.json"]) {
    expect(statSync(join(machine.folder, path)).mode & 0o077, path).toBe(0);
  }
});

test("a dry run takes no server, and a list capacity over the limit is refused", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 1, gameSpec({ command: TINY_GAME }));
  const send = (spec, query?) =>
    machine.store.client.request({
      ...collectionRoute(Allocations, "default"),
      method: "POST",
      query,
      body: { spec },
    });
  expect((await send({}, { dryRun: "All" })).status.state).toBe("UnAllocated");
  await expect(send({}, { dryRun: "true" })).rejects.toThrow("dryRun must be All");
  await expect(send({ lists: { names: { capacity: 1001 } } })).rejects.toThrow("spec.lists.names.capacity");
  expect((await send({})).status.state).toBe("Allocated");
});
