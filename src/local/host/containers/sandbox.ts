// What a Pod's containers share: a network with the published ports, and the SDK on its localhost.
import { once } from "node:events";
import { chmodSync, closeSync, existsSync, mkdirSync, openSync, realpathSync, rmSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { dirname, join } from "node:path";
import type { Container } from "../../../resources/core.ts";
import { sleep, systemClock } from "../../../support/clock.ts";
import { programPath } from "../../../support/programs.ts";
import type { PodFiles, PodRecord } from "../pod-record.ts";
import { labelOf, publishedPorts, pullPolicy, sandboxName } from "./arguments.ts";
import { ask, type Engine } from "./engine.ts";
import { splice } from "./splice.ts";

const LIBRARY_DIRS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64"];
const CONFINEMENT = [
  "--user=0",
  "--cap-drop=ALL",
  "--security-opt=no-new-privileges",
  "--security-opt=label=disable",
];
const SOCKETS = "/regatta/sdk";
const READY_POLL_MS = 50;
const READY_POLLS_MAX = 600;

export class Sandbox {
  readonly #bridges: Server[] = [];
  #folder: number | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly record: PodRecord,
    private readonly files: PodFiles,
  ) {}

  /** Each port that the game dials, with the one on which the host serves it. */
  get #sdkPorts(): [inside: string, outside: number][] {
    const { sdkPorts, pod } = this.record;
    const inside = (name: string) =>
      pod.spec.containers.flatMap(({ env = [] }) => env).find((each) => each.name === name)?.value ?? "";
    return sdkPorts
      ? [
          [inside("AGONES_SDK_GRPC_PORT"), sdkPorts.grpcPort],
          [inside("AGONES_SDK_HTTP_PORT"), sdkPorts.httpPort],
        ]
      : [];
  }

  /** The Pod's own folder is private, so the sockets can be open to whichever user the engine maps us to. */
  async bridge(): Promise<void> {
    if (this.#folder !== undefined) return;
    mkdirSync(this.files.socketDir, { recursive: true });
    // A socket's path may be only about a hundred bytes long, which this form always is.
    const folder = `/proc/self/fd/${(this.#folder = openSync(this.files.socketDir, "r"))}`;
    for (const [inside, port] of this.#sdkPorts) {
      const path = join(folder, inside);
      rmSync(path, { force: true });
      const bridge = createServer({ allowHalfOpen: true }, (relay) =>
        splice(relay, connect({ host: "127.0.0.1", port, allowHalfOpen: true, noDelay: true })),
      );
      await once(bridge.listen(path), "listening");
      chmodSync(path, 0o666);
      this.#bridges.push(bridge.on("error", () => {}));
    }
  }

  /** The relay is this machine's Node.js, mounted into the game's own image, so that no other image is needed. */
  async start(container: Container): Promise<void> {
    const { engine, record } = this;
    const name = sandboxName(record.pod);
    await this.bridge();
    if ((await ask(engine, "ps", "--quiet", `--filter=name=${name}$`)) !== "") return;
    await this.#removeContainers();
    const node = realpathSync(process.execPath);
    const borrowed = [...LIBRARY_DIRS, join(dirname(node), "../lib"), node].filter(existsSync);
    await ask(
      engine,
      "run",
      "--detach",
      `--name=${name}`,
      `--label=${labelOf(record.pod)}`,
      `--hostname=${record.pod.spec.hostname ?? name}`,
      pullPolicy(container),
      ...CONFINEMENT,
      ...publishedPorts(record.pod),
      ...Array.from(new Set(borrowed), (path) => `--volume=${path}:${path}:ro`),
      `--volume=${programPath("relay")}:/regatta/relay.mjs:ro`,
      `--volume=${this.files.socketDir}:${SOCKETS}`,
      "--env=NODE_OPTIONS=",
      `--entrypoint=${node}`,
      "--",
      container.image ?? "",
      "/regatta/relay.mjs",
      SOCKETS,
      ...this.#sdkPorts.map(([inside]) => inside),
    );
    for (let polls = 0; !(await ask(engine, "logs", name)).includes("ready"); polls++) {
      if (polls > READY_POLLS_MAX || (await ask(engine, "ps", "--quiet", `--filter=name=${name}$`)) === "")
        throw new Error("the SDK's relay did not start");
      await sleep(systemClock, READY_POLL_MS);
    }
  }

  async remove(): Promise<void> {
    for (const bridge of this.#bridges.splice(0)) bridge.close();
    if (this.#folder !== undefined) closeSync(this.#folder);
    this.#folder = undefined;
    await this.#removeContainers();
  }

  /** They are listed newest first, so the sandbox, which the others depend on, goes last. */
  async #removeContainers(): Promise<void> {
    const ids = await ask(
      this.engine,
      "ps",
      "--all",
      "--quiet",
      `--filter=label=${labelOf(this.record.pod)}`,
    );
    for (const id of ids.split("\n").filter(Boolean)) await removeContainer(this.engine, id);
  }
}

export async function removeContainer(engine: Engine, name: string): Promise<void> {
  // Podman's `rm --force` alone would wait ten seconds for one that ignores SIGTERM. One that has ended refuses this.
  await ask(engine, "kill", name).catch(() => {});
  await ask(engine, "rm", "--force", "--volumes", name);
}
