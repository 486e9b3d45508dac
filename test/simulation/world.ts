// The real controllers, allocator and SDK core over the real store, on a virtual clock. A seed replays a run.
import { seeded } from "../../bench/seeded.ts";
import { Context } from "../../src/control/context.ts";
import { startGarbageCollector } from "../../src/local/garbage-collector.ts";
import { LocalStore } from "../../src/local/store/local-store.ts";
import { startAllocation } from "../../src/plane/allocation.ts";
import { startControllers } from "../../src/plane/controllers.ts";
import { admitAllocation } from "../../src/resources/allocation-rules.ts";
import { Fleets, GameServers, Nodes, Pods, typeOf } from "../../src/resources/kinds.ts";
import { DEFAULT_SETTINGS } from "../../src/resources/settings.ts";
import { CancellableCall } from "../../src/rpc/call.ts";
import { createLog } from "../../src/support/log.ts";
import { runPods } from "./games.ts";
import { NO_FAULTS, SimulatedProcess } from "./process.ts";
import { VirtualClock } from "./virtual-clock.ts";

const namespace = "default";

export function serverSpec({ image = "v1", ...more } = {}) {
  return {
    ports: [{ name: "game", containerPort: 7654 }],
    template: { spec: { containers: [{ name: "game", image }] } },
    ...more,
  };
}

export const inFleet = (name, more?) => ({ matchLabels: { "agones.dev/fleet": name }, ...more });

export class World {
  clock = new VirtualClock();
  faults = NO_FAULTS;
  isStoreDown = false;
  watches = new Set();
  /** By the Pod's key. */
  games = new Map();
  errors = [];
  log = createLog("error", (_level, message, fields) => this.errors.push({ message, ...fields }));

  constructor({ seed = 1, settings = {}, sabotage = {} } = {}) {
    const { clock, log } = this;
    this.random = seeded(seed);
    this.sabotage = sabotage;
    this.settings = { ...DEFAULT_SETTINGS, ...settings };
    this.store = new LocalStore({ settings: this.settings, clock, random: this.random });
    this.observer = new Context({
      settings: this.settings,
      random: this.random,
      store: this.store,
      clock,
      log,
      signal: new AbortController().signal,
    });
    this.#servers = this.observer.mirror(GameServers);
  }

  #servers;

  /** With nodes `node-0` and on, one leader and one allocator. */
  static async start({ nodes = 3, podsPerNode = 100, ...options } = {}) {
    const world = new World(options);
    for (let i = 0; i < nodes; i++) await world.addNode(`node-${i}`, podsPerNode);
    await startGarbageCollector(world.observer);
    runPods(world);
    world.leader = world.startLeader();
    world.allocator = world.startAllocator();
    await world.pass(100);
    return world;
  }

  addNode(name, pods = 100) {
    const status = {
      addresses: [{ type: "ExternalDNS", address: `${name}.test` }],
      allocatable: { pods, cpu: 64 },
    };
    return this.store.create(Nodes, { ...typeOf(Nodes), metadata: { name }, status });
  }

  async loseNode(name) {
    await this.store.delete(Nodes, { name });
    const { items } = await this.store.list(Pods, { fieldSelector: `spec.nodeName=${name}` });
    for (const { metadata } of items)
      await this.store.delete(Pods, metadata, { gracePeriodSeconds: 0 }).catch(() => {});
  }

  cordon(name, unschedulable = true) {
    return this.store.patch(Nodes, { name }, { spec: { unschedulable } });
  }

  setStoreDown(isDown) {
    this.isStoreDown = isDown;
    if (isDown) for (const end of this.watches) end(new Error("connection reset"));
  }

  startLeader() {
    const process = new SimulatedProcess(this, this.sabotage.controllers);
    void startControllers(process.context);
    return process;
  }

  startAllocator(options = { writesInFlightMax: 3 }) {
    const process = new SimulatedProcess(this, this.sabotage.allocator);
    return Object.assign(process, { started: startAllocation(process.context, options) });
  }

  /** Sends a request, which is answered as time passes. */
  async request(spec, { allocator = this.allocator, call = new CancellableCall() } = {}) {
    const request = admitAllocation({ spec }, namespace, this.settings);
    return (await allocator.started)(request, call);
  }

  allocate(fleet, annotations?, more?) {
    return this.finish(this.request({ selectors: [inFleet(fleet)], metadata: { annotations }, ...more }));
  }

  /** Lets time pass until the promise has settled. */
  async finish(promise) {
    let isSettled = false;
    void Promise.allSettled([promise]).then(() => (isSettled = true));
    await this.until(() => isSettled, 600_000);
    return promise;
  }

  pass(ms) {
    return this.clock.run(ms);
  }

  async until(holds, limitMs = 60_000) {
    if (!(await this.clock.run(limitMs, holds)))
      throw new Error(`never came true: ${holds}\n${JSON.stringify(this.census())}`);
  }

  create(kind, name, spec, metadata?) {
    return this.store.create(kind, { ...typeOf(kind), metadata: { name, namespace, ...metadata }, spec });
  }

  get(kind, name) {
    return this.store.get(kind, { namespace, name });
  }

  patch(kind, name, patch) {
    return this.store.patch(kind, { namespace, name }, patch);
  }

  /** Resolves once it is full. */
  async fleet(name, replicas, { server = {}, template = {}, annotations, ...spec } = {}) {
    await this.create(
      Fleets,
      name,
      { replicas, template: { metadata: template, spec: serverSpec(server) }, ...spec },
      { annotations },
    );
    await this.until(() => this.servers(name, "Ready").length === replicas);
    await this.pass(1000);
  }

  scale(name, replicas) {
    return this.patch(Fleets, name, { spec: { replicas } });
  }

  setImage(name, image) {
    return this.patch(Fleets, name, {
      spec: { template: { spec: { template: serverSpec({ image }).template } } },
    });
  }

  servers(fleet?, state?) {
    return [...this.#servers.values()].filter(
      ({ metadata, status }) =>
        (!fleet || metadata.labels?.["agones.dev/fleet"] === fleet) && (!state || status.state === state),
    );
  }

  server(name) {
    return this.#servers.get(`${namespace}/${name}`);
  }

  game(name) {
    return this.games.get(`${namespace}/${name}`);
  }

  /** Calls `listener` with each stored change of a server. */
  afterEveryWrite(listener) {
    this.#servers.subscribe(listener);
  }

  /** How many servers there are of each kind, such as `{ "v1 Ready": 3 }`. */
  census(kindOf = ({ spec, status }) => `${spec.template.spec.containers[0].image} ${status.state}`) {
    const counts = {};
    for (const server of this.servers()) counts[kindOf(server)] = (counts[kindOf(server)] ?? 0) + 1;
    return counts;
  }

  perNode() {
    return this.census(({ status }) => status.nodeName);
  }
}
