// Stock manifests through Podman, with images made here. `isolated` gives Podman a network and storage of its own.
import { realpathSync } from "node:fs";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { GameServers } from "../../src/resources/kinds.ts";
import { VERSION } from "../../src/support/version.ts";
import { gameSpec, Machine } from "../support/machine.ts";
import { tell } from "../support/player.ts";
import { output, ROOT, scratchFolder } from "../support/run.ts";

const podman = (...args) => output(["podman", ...args]);
const running = async () => (await podman("ps", "--quiet")).split("\n").filter(Boolean);
const IMAGE = "localhost/game";
const stock = (container?, pod?) =>
  gameSpec({ container: { image: IMAGE, command: undefined, ...container }, pod });
const start = () => Machine.start([], { REGATTA_CONTAINER_ENGINE: "podman" });

const folder = scratchFolder(afterAll);
beforeAll(async () => {
  const banner = { js: 'import { createRequire as from } from "node:module"; const require = from("/");' };
  const entryPoints = [`${ROOT}/test/support/game.js`];
  buildSync({
    entryPoints,
    outfile: `${folder}/game.mjs`,
    banner,
    bundle: true,
    platform: "node",
    format: "esm",
  });
  const script = `
    mkdir -p bin && cp "$0" bin/node
    ldd "$0" | grep -o '/[^ ]*' | xargs cp --parents -L -t .
    chmod 755 . && tar c . | podman import --change 'ENV PATH=/bin' --change 'CMD ["node","/game.mjs"]' - ${IMAGE}`;
  await output(["bash", "-ec", script, realpathSync(process.execPath)], { cwd: folder });
});

test("a Fleet that names only an image gets its port, SDK, variables, limits, logs and second container", async () => {
  const machine = await start();
  const spec = stock({ env: [{ name: "MAP", value: "dunes" }], resources: { limits: { memory: "200Mi" } } });
  const helper = [
    "node",
    "-e",
    "console.log('helping'); process.on('SIGTERM', process.exit); setInterval(() => {}, 1e6)",
  ];
  spec.template.spec.containers.push({ name: "helper", image: IMAGE, args: helper });
  const [{ metadata, status }] = await machine.fleet("stock", 1, { ...spec, container: "game" });

  const { env, pid } = await tell(status, "report");
  expect(pid).toBe(1);
  expect(env).toMatchObject({ MAP: "dunes", AGONES_SDK_GRPC_PORT: "9357", AGONES_SDK_HTTP_PORT: "9358" });
  expect(await podman("inspect", "--format={{.HostConfig.Memory}}", ...(await running()))).toContain(
    String(200 * 2 ** 20),
  );
  expect(await machine.output("logs", metadata.name)).toContain("the test game has started");
  await expect.poll(() => machine.output("logs", metadata.name, "-c", "helper")).toBe("helping");

  await machine.output("down", "--force");
  expect(await podman("ps", "--all", "--quiet")).toBe("");
});

test("a match's container is adopted after both the control plane and the host have died", async () => {
  const machine = await start();
  const [{ metadata, status }] = await machine.fleet("stock", 1, stock());
  await machine.output("allocate", "stock");
  const before = await running();
  const { hostPid } = machine;
  await machine.stop();
  process.kill(hostPid, "SIGKILL");
  await machine.up();

  await expect.poll(() => tell(status, "sdk", "setLabel", "after", "restart").then(() => true)).toBe(true);
  await expect
    .poll(async () => (await machine.get(GameServers, metadata.name)).metadata.labels)
    .toMatchObject({ "agones.dev/sdk-after": "restart" });
  expect(await running()).toEqual(before);

  await tell(status, "exit", 0);
  await machine.until("stock", "Ready", 1);
  await expect.poll(async () => (await running()).filter((id) => before.includes(id))).toEqual([]);
});

test("an image that is not there is named as the cause", async () => {
  const machine = await start();
  await machine.create(GameServers, "lost", stock({ image: "localhost/absent", imagePullPolicy: "Never" }));
  await machine.until(undefined, "Unhealthy", 1);
  await expect.poll(() => machine.output("why", "lost")).toContain("localhost/absent");
});

test("runAsNonRoot refuses an image that runs as root, and capabilities are dropped", async () => {
  const machine = await start();
  await machine.create(GameServers, "root", stock({ securityContext: { runAsNonRoot: true } }));
  await expect.poll(() => machine.output("why", "root")).toContain("would run as root");
  const securityContext = { runAsNonRoot: true, runAsUser: 1000, capabilities: { drop: ["ALL"] } };
  const args = ["node", "-p", "fs.readFileSync('/proc/self/status', 'utf8')"];
  await machine.create(
    GameServers,
    "user",
    stock({ securityContext, workingDir: "/", args }, { restartPolicy: "Always" }),
  );
  await expect.poll(() => machine.output("logs", "user")).toMatch(/Uid:\s+1000[\s\S]*CapBnd:\s+0+\n/);
});

test("the Dockerfile builds an image that runs", async () => {
  const flags = ["--pull=never", "--network=none", `--build-arg=BASE=${IMAGE}`, "--tag=localhost/regatta"];
  await podman("build", ...flags, ROOT);
  expect(await podman("run", "--rm", "--read-only", "localhost/regatta", "--version")).toBe(VERSION);
});
