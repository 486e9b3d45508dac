import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import WebSocket from "ws";
import { GameServers } from "../../src/resources/kinds.ts";
import { fromFleet } from "../support/allocator-clients.ts";
import { gameSpec, Machine } from "../support/machine.ts";
import { tell } from "../support/player.ts";
import { background, REGATTA, scratchFolder } from "../support/run.ts";

const TALLIES = { counters: { rooms: { count: 1, capacity: 3 } }, lists: { players: { capacity: 2 } } };

async function oneGame(spec = TALLIES, flags?) {
  const machine = await Machine.start(flags);
  const [{ status, metadata }] = await machine.fleet("arena", 1, gameSpec(spec));
  const { env } = await tell(status, "report");
  const stored = () => machine.get(GameServers, metadata.name);
  return {
    machine,
    stored,
    url: `http://localhost:${env.AGONES_SDK_HTTP_PORT}`,
    game: (...command) => tell(status, ...command),
  };
}

async function call(url, method, body?, headers?) {
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
  return { status: response.status, body: await response.json() };
}

async function sdkServer(...args) {
  const server = background([...REGATTA, "sdk-server", "--grpc-port", "0", "--http-port", "0", ...args]);
  await expect.poll(() => server.output).toContain("httpPort");
  return Object.assign(server, { url: `http://localhost:${/httpPort=(\d+)/.exec(server.output)[1]}` });
}

test("the official SDK's state calls are stored by the time they return, after what came before them", async () => {
  const { game, stored } = await oneGame();
  await game("sdk", "setLabel", "map", "desert");
  await game("sdk", "setAnnotation", "note", "two words");
  await game("sdk", "allocate");
  expect(await stored()).toMatchObject({
    status: { state: "Allocated" },
    metadata: {
      labels: { "agones.dev/sdk-map": "desert" },
      annotations: { "agones.dev/sdk-note": "two words" },
    },
  });
  await game("sdk", "ready");
  await game("sdk", "reserve", 1);
  await expect
    .poll(async () => (await game("report")).states)
    .toEqual(["Scheduled", "Ready", "Allocated", "Ready", "Reserved", "Ready"]);
  await expect(game("sdk", "setLabel", "a/b", "c")).rejects.toThrow("INVALID_ARGUMENT");
});

test("counters, lists and players keep their rules, beside allocations", async () => {
  const { machine, game, stored } = await oneGame({ ...TALLIES, players: { initialCapacity: 1 } }, [
    "--feature-gates",
    "PlayerTracking=true",
  ]);
  await machine.rest(fromFleet("arena", {}, { counters: { rooms: { action: "Increment", amount: 1 } } }));
  await game("beta", "incrementCounter", "rooms", 1);
  await expect(game("beta", "incrementCounter", "rooms", 1)).rejects.toThrow("out of range");
  await expect(game("beta", "getCounterCount", "absent")).rejects.toThrow("not found");
  await game("beta", "appendListValue", "players", "ann");
  await expect(game("beta", "appendListValue", "players", "ann")).rejects.toThrow("already exists");
  await game("beta", "setListCapacity", "players", 900);
  expect(await game("alpha", "playerConnect", "ann")).toBe(true);
  await expect(game("alpha", "playerConnect", "bob")).rejects.toThrow();
  await expect
    .poll(async () => (await stored()).status)
    .toMatchObject({
      counters: { rooms: { count: 3 } },
      lists: { players: { capacity: 900, values: ["ann"] } },
      players: { count: 1, ids: ["ann"] },
    });
});

test("REST and both kinds of watch give every field, and carry large events", async () => {
  const { url } = await oneGame();
  expect((await call(`${url}/gameserver`, "GET")).body).toMatchObject({
    object_meta: { deletion_timestamp: "0" },
    status: { state: "Ready", players: null, counters: { rooms: { count: "1" } } },
  });
  expect(await call(`${url}/v1beta1/counters/rooms`, "PATCH", { countDiff: 2 })).toMatchObject({
    body: { count: "3" },
  });
  expect(await call(`${url}/v1beta1/lists/players:addValue`, "POST", { value: "ann" })).toMatchObject({
    body: { values: ["ann"] },
  });
  expect(await call(`${url}/ready`, "GET")).toMatchObject({ status: 501, body: { code: 12 } });

  const socket = new WebSocket(`${url.replace("http", "ws")}/watch/gameserver`);
  const chunked = (await fetch(`${url}/watch/gameserver`)).body.getReader();
  expect(JSON.parse((await once(socket, "message"))[0]).result.status.state).toBe("Ready");
  expect(JSON.parse(Buffer.from((await chunked.read()).value)).result.status.state).toBe("Ready");
  const value = "x".repeat(100_000);
  const [[event]] = await Promise.all([
    once(socket, "message"),
    call(`${url}/metadata/annotation`, "PUT", { key: "large", value }),
  ]);
  expect(JSON.parse(event).result.object_meta.annotations["agones.dev/sdk-large"]).toBe(value);
  socket.close();
  await chunked.cancel();
});

test("a game's SDK port leads to no API, and answers no web page", async () => {
  const { url, stored } = await oneGame();
  expect((await call(`${url}/apis/agones.dev/v1/fleets`, "GET")).status).toBe(404);
  expect((await call(`${url}/shutdown`, "POST", {}, { origin: "https://example.test" })).status).toBe(403);
  await expect(
    once(
      new WebSocket(`${url.replace("http", "ws")}/watch/gameserver`, { origin: "https://example.test" }),
      "open",
    ),
  ).rejects.toThrow("403");
  expect((await stored()).status.state).toBe("Ready");
});

test("with no store, a state call answers after a wait and is stored later; on a server being removed it fails", async () => {
  const { machine, game, stored } = await oneGame({ pod: { terminationGracePeriodSeconds: 5 } });
  await machine.stop();
  await game("sdk", "allocate");
  await game("sdk", "getGameServer");
  // However long the host takes to come back, nobody else is given the server.
  process.kill(machine.hostPid, "SIGSTOP");
  await machine.up();
  const other = await machine.rest(fromFleet("arena"));
  process.kill(machine.hostPid, "SIGCONT");
  expect(other.status).toBe(429);
  await expect.poll(async () => (await stored()).status.state).toBe("Allocated");

  await game("ignoreSigterm");
  await machine.store.delete(GameServers, (await stored()).metadata);
  await expect(game("sdk", "allocate")).rejects.toThrow("being deleted");
  await expect(game("sdk", "reserve", 5)).rejects.toThrow("being deleted");
});

test("sdk-server --local serves a file, and reads it again when it changes", async () => {
  const file = join(scratchFolder(), "server.yaml");
  writeFileSync(
    file,
    "kind: GameServer\nmetadata: { name: first }\nspec: { counters: { rooms: { capacity: 2 } } }\n",
  );
  const { url } = await sdkServer("--local", "-f", file);
  await call(`${url}/ready`, "POST");
  expect((await call(`${url}/gameserver`, "GET")).body).toMatchObject({
    object_meta: { name: "first" },
    status: { state: "Ready", counters: { rooms: { capacity: "2" } } },
  });
  writeFileSync(file, "metadata: { name: second }\n");
  await expect
    .poll(async () => (await call(`${url}/gameserver`, "GET")).body.object_meta.name)
    .toBe("second");
});

test("sdk-server --local keeps a cluster's rules for counters, lists and watches", async () => {
  const { url } = await sdkServer("--local");
  const socket = new WebSocket(`${url.replace("http", "ws")}/watch/gameserver`);
  await once(socket, "message");
  const [[event]] = await Promise.all([
    once(socket, "message"),
    call(`${url}/v1beta1/counters/rooms`, "PATCH", { capacity: 0 }),
  ]);
  socket.close();
  expect(JSON.parse(event).result.status.counters.rooms).toEqual({ count: "0", capacity: "0" });
  expect((await call(`${url}/v1beta1/lists/players`, "PATCH", { capacity: 1000 })).body.capacity).toBe(
    "1000",
  );
});

test.each([
  ["ready,gameserver", 0],
  ["ready,gameserver,health", 1],
  ["ready", 1],
])("sdk-server --test %s exits with %i after Ready and GetGameServer", async (expected, code) => {
  const server = await sdkServer("--test", expected);
  await call(`${server.url}/ready`, "POST");
  await call(`${server.url}/gameserver`, "GET");
  server.kill();
  expect((await server.exited)[0]).toBe(code);
});

test("sdk-server serves a stored development server, and flushes its writes on exit", async () => {
  const machine = await Machine.start();
  const ports = [{ portPolicy: "Static", hostPort: 9999, containerPort: 9999 }];
  await machine.create(GameServers, "mine", gameSpec({ ports }), {
    annotations: { "agones.dev/dev-address": "127.0.0.1" },
  });
  const server = await sdkServer(
    "--gameserver-name",
    "mine",
    "--kubeconfig",
    machine.kubeconfig,
    "--request-rate-limit",
    "1h",
  );
  for (const value of ["first", "last"])
    await call(`${server.url}/metadata/label`, "PUT", { key: "round", value });
  server.kill();
  await server.exited;
  expect((await machine.get(GameServers, "mine")).metadata.labels, server.output).toEqual({
    "agones.dev/sdk-round": "last",
  });
});
