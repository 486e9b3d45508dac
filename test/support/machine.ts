// A real `regatta up`, with real games, for the length of one test.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { kubeconfigConnection } from "../../src/api-client/kubeconfig.ts";
import { KubernetesStore } from "../../src/api-client/store.ts";
import { lockHolder } from "../../src/local/process-lock.ts";
import { pidOf } from "../../src/local/process-table.ts";
import { Fleets, GameServers, typeOf } from "../../src/resources/kinds.ts";
import { grpcAllocator, restAllocator } from "./allocator-clients.ts";
import { background, output, REGATTA, ROOT, run, scratchFolder } from "./run.ts";

export const TEST_GAME = [process.execPath, join(ROOT, "test/support/game.js")];
/** Calls Ready over REST and waits, at a hundredth of Node's memory. */
export const TINY_GAME = [
  "bash",
  "-c",
  'exec 3<>/dev/tcp/127.0.0.1/$AGONES_SDK_HTTP_PORT; printf "POST /ready HTTP/1.0\\r\\n\\r\\n" >&3; exec sleep 600',
];

export function gameSpec({ command = TEST_GAME, container = {}, pod = {}, ...more } = {}) {
  const containers = [{ name: "game", image: "game", command, ...container }];
  const health = command === TINY_GAME ? { disabled: true } : { initialDelaySeconds: 30 };
  return {
    ports: [{ name: "game", containerPort: 7654 }],
    health,
    template: { spec: { containers, ...pod } },
    ...more,
  };
}

/** What tests do alike on one machine and on a cluster. */
export class Installation {
  namespace = "default";

  create(kind, name, spec, metadata?) {
    return this.store.create(kind, {
      ...typeOf(kind),
      metadata: { name, namespace: this.namespace, ...metadata },
      spec,
    });
  }

  get(kind, name) {
    return this.store.get(kind, { namespace: this.namespace, name });
  }

  patch(kind, name, patch) {
    return this.store.patch(kind, { namespace: this.namespace, name }, patch);
  }

  async servers(fleet?, state?) {
    const scope = {
      labelSelector: fleet && `agones.dev/fleet=${fleet}`,
      fieldSelector: state && `status.state=${state}`,
    };
    return (await this.store.list(GameServers, { namespace: this.namespace, ...scope })).items;
  }

  /** Resolves to the servers once there are just so many in that state. */
  async until(fleet, state, count) {
    let servers;
    await expect
      .poll(async () => (servers = await this.servers(fleet, state)).length, { timeout: 120_000 })
      .toBe(count);
    return servers;
  }

  async fleet(name, replicas, spec, { annotations, ...more } = {}) {
    await this.create(Fleets, name, { replicas, template: { spec }, ...more }, { annotations });
    return this.until(name, "Ready", replicas);
  }
}

export class Machine extends Installation {
  folder = scratchFolder();

  /** Each test worker has a hundred-odd ports of its own for every machine that it starts. */
  static #started = 0;
  firstPort = 10_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 20) * 1000 + (Machine.#started++ % 4) * 250;

  constructor(flags, env) {
    super();
    this.flags = flags;
    this.env = env;
    onTestFinished(() => this.cli("down", "--force"), 60_000);
  }

  static start(flags = [], env = {}) {
    return new Machine(flags, env).up();
  }

  async up(program = REGATTA, cwd = ROOT) {
    const ports = [
      "--port",
      "0",
      "--allocator-port",
      this.endpoint?.split(":")[1] ?? "0",
      "--port-range",
      `${this.firstPort}-${this.firstPort + 249}`,
    ];
    const env = { REGATTA_CONTAINER_ENGINE: "none", ...this.env };
    this.process = background([...program, "up", "--data-dir", this.folder, ...ports, ...this.flags], {
      env,
      cwd,
    });
    await Promise.race([once(this.process.stdout, "data"), this.process.exited]);
    this.endpoint = /Allocator +(\S+)/.exec(this.process.output)?.[1];
    if (!this.endpoint) throw new Error(this.process.output);
    const read = (name) => readFileSync(join(this.folder, "allocator", name), "utf8");
    this.tls = { ca: read("ca.crt"), cert: read("client.crt"), key: read("client.key") };
    this.kubeconfig = join(this.folder, "kubeconfig");
    this.connection = await kubeconfigConnection(this.kubeconfig);
    this.store = new KubernetesStore(this.connection);
    this.grpc = grpcAllocator(this.endpoint, this.tls);
    this.rest = restAllocator(this.endpoint, this.tls);
    return this;
  }

  async stop(signal = "SIGKILL") {
    this.process.kill(signal);
    await this.process.exited;
  }

  get hostPid() {
    return pidOf(lockHolder(join(this.folder, "host/lock")) ?? "");
  }

  cli(...args) {
    return run([...REGATTA, ...args, "--data-dir", this.folder]);
  }

  output(...args) {
    return output([...REGATTA, ...args, "--data-dir", this.folder]);
  }
}
