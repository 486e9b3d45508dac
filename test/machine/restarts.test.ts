import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { pidsWithVariable } from "../../bench/processes.ts";
import { processes } from "../../src/local/process-table.ts";
import { FORMAT } from "../../src/local/store/journal.ts";
import { FleetAutoscalers, Fleets, GameServers, Secrets } from "../../src/resources/kinds.ts";
import { fromFleet } from "../support/allocator-clients.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { tell } from "../support/player.ts";
import { ROOT, scratchFolder } from "../support/run.ts";

const STRICT_HEALTH = { initialDelaySeconds: 5, periodSeconds: 1, failureThreshold: 3 };
const marked = (machine) => ({ env: [{ name: "TEST_FOLDER", value: machine.folder }] });
const gamesOf = (machine) => pidsWithVariable(`TEST_FOLDER=${machine.folder}`);

test("kill -9 in the middle of allocating loses no allocation, match or process", async () => {
  const machine = await Machine.start();
  const [match] = await machine.fleet(
    "real",
    1,
    gameSpec({ health: STRICT_HEALTH, container: marked(machine) }),
  );
  await machine.grpc(fromFleet("real"));
  await machine.fleet("tiny", 60, gameSpec({ command: TINY_GAME, container: marked(machine) }));
  const before = gamesOf(machine);

  const acknowledged = [];
  const client = async () => {
    for (;;)
      if (acknowledged.push((await machine.grpc(fromFleet("tiny"))).gameServerName) === 20)
        machine.process.kill("SIGKILL");
  };
  await Promise.allSettled(Array.from({ length: 8 }, client));
  await machine.process.exited;
  await tell(match.status, "sdk", "setLabel", "during", "outage");
  await pause(4000);
  await machine.up();

  const allocated = (await machine.servers("tiny", "Allocated")).map(({ metadata }) => metadata.name);
  expect(acknowledged.length).toBeGreaterThanOrEqual(20);
  expect(allocated).toEqual(expect.arrayContaining(acknowledged));
  await expect
    .poll(
      async () =>
        (await machine.get(GameServers, match.metadata.name)).metadata.labels["agones.dev/sdk-during"],
    )
    .toBe("outage");
  expect(await tell(match.status, "report")).toMatchObject({
    watchErrors: 0,
    states: ["Scheduled", "Ready", "Allocated"],
  });
  expect(gamesOf(machine)).toEqual(before);
  expect(before).toHaveLength(61);
});

test("the next host adopts the games of one that died, and spares a match that can no longer ping", async () => {
  const machine = await Machine.start();
  const servers = await machine.fleet(
    "arena",
    2,
    gameSpec({ health: STRICT_HEALTH, container: marked(machine) }),
  );
  const match = await machine.grpc(fromFleet("arena"));
  const idle = servers.find(({ metadata }) => metadata.name !== match.gameServerName);
  const { pid } = await tell(match, "report");
  process.kill(machine.hostPid, "SIGKILL");

  // The official SDK never reopens its health stream, so the idle server is replaced.
  await expect
    .poll(async () => (await machine.servers("arena")).map(({ metadata }) => metadata.name))
    .not.toContain(idle.metadata.name);
  await machine.until("arena", "Ready", 1);
  expect((await machine.get(GameServers, match.gameServerName)).status.state).toBe("Allocated");
  expect(gamesOf(machine)).toEqual(expect.toSatisfy((pids) => pids.length === 2 && pids.includes(pid)));

  await tell(match, "sdk", "shutdown");
  await expect.poll(() => processes.find(pid)).toBeUndefined();
});

test("Ctrl-C says what still runs; down asks about matches and then stops everything; up starts afresh", async () => {
  const machine = await Machine.start();
  const old = await machine.fleet("arena", 2, gameSpec({ command: TINY_GAME, container: marked(machine) }));
  await machine.grpc(fromFleet("arena"));
  expect(await machine.cli("up")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already running"),
  });
  expect(await machine.cli("down")).toMatchObject({
    code: 5,
    stderr: expect.stringContaining("1 match in play"),
  });
  expect(await machine.cli("delete", "fleet", "arena")).toMatchObject({ code: 5 });
  await machine.stop("SIGINT");
  expect(machine.process.output).toContain("2 game servers, with 1 match in play");
  expect(await machine.cli("down")).toMatchObject({ code: 5 });
  expect(gamesOf(machine)).toHaveLength(2);

  await machine.output("down", "--force");
  expect(gamesOf(machine)).toEqual([]);
  expect(machine.hostPid).toBeNaN();
  await machine.up();
  const { gameServerName } = await machine.grpc(fromFleet("arena", { "regatta/wait": "30s" }));
  expect(old.map(({ metadata }) => metadata.name)).not.toContain(gameServerName);
});

test("another build takes over with a changed gate, while the old host keeps its games", async () => {
  const machine = await Machine.start();
  const [{ status }] = await machine.fleet("arena", 1, gameSpec({ health: STRICT_HEALTH }));
  await machine.grpc(fromFleet("arena"));
  const { hostPid } = machine;
  const next = scratchFolder();
  for (const path of ["dist", "package.json"])
    cpSync(join(ROOT, path), join(next, path), { recursive: true });
  cpSync(join(ROOT, "node_modules"), join(next, "node_modules"), {
    recursive: true,
    filter: (path) =>
      /node_modules(\/@?(lmdb|msgpackr|ordered|weak|node-gyp|detect|harperfast).*)?$/.test(path),
  });

  await machine.stop("SIGTERM");
  machine.flags = ["--feature-gates", "PlayerTracking=true"];
  await machine.up([process.execPath, join(next, "dist/regatta.js")]);
  await machine.patch(Fleets, "arena", { spec: { replicas: 2 } });
  const [fresh] = await machine.until("arena", "Ready", 1);
  expect(machine.hostPid).toBe(hostPid);
  expect(await tell(status, "report")).toMatchObject({ watchErrors: 0 });
  await expect(tell(status, "alpha", "getPlayerCount")).rejects.toThrow("not enabled");
  expect(await tell(fresh.status, "alpha", "getPlayerCount")).toBe(0);
});

test.each(Array.from({ length: FORMAT }, (_, i) => i + 1))(
  "a folder of format %i opens whole",
  async (format) => {
    const machine = new Machine([], {});
    cpSync(join(ROOT, `test/machine/formats/${format}`), join(machine.folder, "store"), { recursive: true });
    await machine.up();
    expect((await machine.get(Fleets, "stored")).spec.template.spec.counters.gold.count).toBe(2n ** 62n + 1n);
    expect((await machine.get(FleetAutoscalers, "stored")).spec.policy.buffer.maxReplicas).toBe(7);
    expect((await machine.get(GameServers, "development")).status).toMatchObject({
      state: "Allocated",
      address: "192.0.2.1",
    });
  },
);

test("a folder of a newer format is refused untouched", async () => {
  const machine = new Machine([], {});
  const store = join(machine.folder, "store");
  cpSync(join(ROOT, "test/machine/formats/1"), store, { recursive: true });
  writeFileSync(join(store, "format"), `${FORMAT + 1}\n`);
  const contents = () =>
    readdirSync(machine.folder, { recursive: true }).map(
      (path) => path !== "store" && readFileSync(join(machine.folder, path), "hex"),
    );
  const before = contents();
  await expect(machine.up()).rejects.toThrow(`says format ${FORMAT + 1}`);
  expect(contents()).toEqual(before);
});

test("a backup of a running machine restores into another, and over a running one without ending a match", async () => {
  const [first, second] = await Promise.all([Machine.start(), Machine.start()]);
  await first.fleet(
    "arena",
    2,
    gameSpec({ command: TINY_GAME, counters: { gold: { capacity: 2n ** 62n + 1n } } }),
  );
  await first.store.create(Secrets, {
    metadata: { name: "peer", namespace: "default" },
    data: { key: "c2VjcmV0" },
  });
  const match = await first.grpc(fromFleet("arena"));
  const file = join(scratchFolder(), "backup.json");
  writeFileSync(`${file}.new`, "", { mode: 0o644 });
  await first.output("backup", file);
  expect(statSync(file).mode & 0o077).toBe(0);

  await second.output("restore", file);
  const [server] = await second.until("arena", "Ready", 2);
  expect(server.status.counters.gold.capacity).toBe(2n ** 62n + 1n);
  expect((await second.get(Secrets, "peer")).data).toEqual({ key: "c2VjcmV0" });

  await first.output("scale", "arena", "0", "--wait");
  await first.output("restore", file);
  await first.until("arena", "Ready", 1);
  expect((await first.get(GameServers, match.gameServerName)).status.state).toBe("Allocated");
});

test("a refused object of a backup is named with its file, and the others are restored", async () => {
  const machine = await Machine.start();
  const file = join(scratchFolder(), "backup.json");
  const secret = (name, namespace) => ({ apiVersion: "v1", kind: "Secret", metadata: { name, namespace } });
  writeFileSync(file, JSON.stringify({ items: [secret("lost", "absent"), secret("kept", "default")] }));
  expect(await machine.cli("restore", file)).toMatchObject({
    code: 1,
    stdout: "secret/kept created\n",
    stderr: expect.stringContaining(`${file}: items[0]: namespaces "absent" not found`),
  });
});
