import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { LOG_BYTES_MAX, LOG_CHECK_INTERVAL_MS } from "../../src/local/host/log-file.ts";
import { processes } from "../../src/local/process-table.ts";
import { Fleets, GameServers } from "../../src/resources/kinds.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { tell } from "../support/player.ts";
import { scratchFolder } from "../support/run.ts";

test("a game gets its arguments, folder and ports, and nothing of Regatta's environment", async () => {
  const machine = await Machine.start([], { CLOUD_SECRET: "hidden" });
  const squatter = createSocket("udp4").bind(machine.firstPort);
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const workingDir = realpathSync(scratchFolder());
  const container = {
    workingDir,
    args: ["$(GREETING)", "$$(PORT)", "$(UNKNOWN)", "; echo `id`"],
    env: [
      { name: "WHO", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } },
      { name: "GREETING", value: "hello $(WHO) on $(PORT)" },
    ],
  };
  const ports = [
    { name: "game", containerPort: 1 },
    { name: "web-admin", containerPort: 2, protocol: "TCP" },
  ];
  const [{ status }] = await machine.fleet("arena", 1, gameSpec({ container, ports }));
  const port = machine.firstPort + 1;
  const { env, args, cwd } = await tell(status, "report");
  expect(args).toEqual([`hello default on ${port}`, "$(PORT)", "$(UNKNOWN)", "; echo `id`"]);
  expect(cwd).toBe(workingDir);
  expect(env).toMatchObject({
    PORT: `${port}`,
    REGATTA_PORT_GAME: `${port}`,
    REGATTA_PORT_WEB_ADMIN: `${port + 1}`,
  });
  expect(env).not.toHaveProperty("CLOUD_SECRET");
});

test("a whole process group is stopped, by force once its grace period is over", async () => {
  const machine = await Machine.start();
  const [{ status }] = await machine.fleet(
    "arena",
    1,
    gameSpec({ pod: { terminationGracePeriodSeconds: 1 } }),
  );
  const pids = [await tell(status, "spawnChild"), (await tell(status, "report")).pid];
  await tell(status, "ignoreSigterm");
  await machine.output("delete", "fleet", "arena");
  await machine.until("arena", undefined, 0);
  expect(pids.map((pid) => processes.find(pid))).toEqual([undefined, undefined]);
});

test("logs can be read, and stay bounded however much a game prints", async () => {
  const machine = await Machine.start();
  const command = [
    "bash",
    "-c",
    `head -c 30000000 /dev/zero | tr '\\0' 'x' | fold; printf '\\nthe end\\n'; ${TINY_GAME[2]}`,
  ];
  const [{ metadata }] = await machine.fleet("arena", 1, gameSpec({ command, health: { disabled: true } }));
  const pods = join(machine.folder, "pods");
  const bytesOnDisk = () =>
    readdirSync(pods, { recursive: true }).reduce(
      (sum, path) => sum + (statSync(join(pods, path), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  await expect.poll(bytesOnDisk).toBeLessThan(3.1 * LOG_BYTES_MAX);
  await expect.poll(() => machine.output("logs", metadata.name, "--tail", "1")).toBe("the end");
});

test.each([
  [{ command: undefined }, /containers\[0\]\.command.*Podman or Docker.*command: \[/],
  [{ volumeMounts: [{ name: "maps", mountPath: "/maps" }] }, /volumeMounts.*mounts no volumes/],
  [{ envFrom: [{ secretRef: { name: "keys" } }] }, /envFrom.*set each under `env`/],
])(
  "a template that this machine cannot run is refused with what to change (%#)",
  async (container, message) => {
    const machine = await Machine.start();
    await expect(
      machine.create(Fleets, "arena", { template: { spec: gameSpec({ container }) } }),
    ).rejects.toThrow(message);
  },
);

test("a program that cannot be started leaves its server Unhealthy, with the reason", async () => {
  const machine = await Machine.start();
  await machine.create(GameServers, "typo", gameSpec({ command: ["./no-such-game"] }));
  await expect
    .poll(() => machine.output("why", "typo"))
    .toMatch(/Exited: exit code 127[\s\S]*no-such-game: (not found|No such file)/);
});

test("a host that cannot prepare a Pod says why on its server, and goes on once it can", async () => {
  const machine = await Machine.start();
  await machine.fleet("first", 1, gameSpec({ command: TINY_GAME }));
  const pods = join(machine.folder, "pods");
  renameSync(pods, `${pods}.aside`);
  writeFileSync(pods, "");
  await machine.create(GameServers, "stuck", gameSpec({ command: TINY_GAME }));
  await expect.poll(() => machine.output("why", "stuck")).toMatch(/HostError.*ENOTDIR/);
  rmSync(pods);
  renameSync(`${pods}.aside`, pods);
  await machine.until(undefined, "Ready", 2);
});

test("a Pod's record that cannot be read does not keep a host from the others", async () => {
  const machine = await Machine.start();
  await machine.fleet("before", 1, gameSpec({ command: TINY_GAME }));
  const broken = join(machine.folder, "pods", randomUUID());
  mkdirSync(join(broken, "record.json"), { recursive: true });
  process.kill(machine.hostPid, "SIGKILL");
  await machine.fleet("after", 1, gameSpec({ command: TINY_GAME }));
  expect(readFileSync(join(machine.folder, "host/host.log"), "utf8")).toContain("cannot adopt a Pod");
  rmSync(broken, { recursive: true });
});

test("a match outlives a data folder that is away for a moment", async () => {
  const machine = await Machine.start();
  const [{ status }] = await machine.fleet("arena", 1, gameSpec());
  await machine.stop();
  renameSync(machine.folder, `${machine.folder}.away`);
  await pause(4 * LOG_CHECK_INTERVAL_MS);
  renameSync(`${machine.folder}.away`, machine.folder);
  expect(await tell(status, "report")).toMatchObject({ watchErrors: 0 });
});
