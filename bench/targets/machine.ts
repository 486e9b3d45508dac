// One machine's control plane, in a process of its own.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { connect, type Connected } from "../../lab/connect.ts";
import { dataFolder } from "../../src/local/data-folder.ts";
import { Nodes } from "../../src/resources/kinds.ts";
import { programPath } from "../../src/support/programs.ts";
import { type Front, type Fronts, openFronts } from "../fronts.ts";
import type { Served } from "../target.ts";

const SETTLE_POLL_MS = 1000;

/** Bundled like the product, so that no loader takes part in what is timed. */
export function bundled(name: string): string {
  const outfile = programPath("regatta").replace("regatta.js", `.bench/${name}.js`);
  const banner = {
    js: 'import { createRequire as from } from "node:module"; const require = from(import.meta.url);',
  };
  const entryPoints = [fileURLToPath(new URL(`../${name}.ts`, import.meta.url))];
  buildSync({
    entryPoints,
    outfile,
    banner,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["lmdb"],
  });
  return outfile;
}

/** Starts a Node.js program that prints where its allocator listens. */
export async function startAllocating(
  args: string[],
  root: string,
): Promise<{ child: ChildProcess; fronts: Fronts }> {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [, endpoint = ""] = /Allocator +(\S+)/.exec(String((await once(child.stdout, "data"))[0])) ?? [];
  const read = (name: string) => readFileSync(join(dataFolder(root).allocator, name));
  const tls = { ca: read("ca.crt"), cert: read("client.crt"), key: read("client.key") };
  return { child, fronts: await openFronts({ replicas: [endpoint], tls }) };
}

export class Machine implements Served {
  readonly folder = dataFolder(mkdtempSync(join(tmpdir(), "regatta-bench-")));
  readonly #running = new AbortController();
  source!: Connected;
  fronts!: Fronts;
  child!: ChildProcess;

  constructor(private readonly args: string[]) {}

  get allocate(): Front {
    return this.fronts.grpc;
  }

  async start(): Promise<this> {
    Object.assign(this, await startAllocating([...this.args, this.folder.root], this.folder.root));
    this.source = await connect(this.#running.signal, this.folder.kubeconfig);
    return this;
  }

  async restart(): Promise<void> {
    this.fronts.close();
    this.child.kill("SIGKILL");
    await once(this.child, "exit");
    await this.start();
  }

  async settle(): Promise<void> {
    const version = async () => (await this.source.store.list(Nodes)).resourceVersion;
    for (let before, now = await version(); now !== before; now = await version())
      before = await pause(SETTLE_POLL_MS, now);
  }

  async close(): Promise<void> {
    this.#running.abort();
    this.fronts.close();
    execFileSync(
      process.execPath,
      [programPath("regatta"), "down", "--force", "--data-dir", this.folder.root],
      { stdio: "ignore" },
    );
    rmSync(this.folder.root, { recursive: true });
  }
}

export const openMachine = () => new Machine([bundled("simulated-machine")]).start();

export const openWithProcesses = () =>
  new Machine([
    programPath("regatta"),
    "up",
    "--port",
    "0",
    "--allocator-port",
    "0",
    "--port-range",
    "20000-29999",
    "--container-engine",
    "none",
    "--data-dir",
  ]).start();
