// Runs the real allocation order, set plan, scale-down order and compaction plan through days of demand.
import { Pool } from "../../src/allocation/selection/pool.ts";
import { planCompaction } from "../../src/disruption/compaction-plan.ts";
import { COMPACTION_INTERVAL_MS, REST_MS } from "../../src/disruption/compaction.ts";
import { Members } from "../../src/fleets/members.ts";
import { scaleDownOrder } from "../../src/fleets/scale-down-order.ts";
import { placesToHold, planSet } from "../../src/fleets/set-plan.ts";
import type { AllocationSpec } from "../../src/resources/allocation.ts";
import type { GameServer } from "../../src/resources/gameserver.ts";
import { Label } from "../../src/resources/names.ts";
import type { Standing } from "../../src/resources/node-standing.ts";
import { withStatus } from "../../src/resources/states.ts";
import type { Random } from "../../src/support/clock.ts";
import { ClusterModel, type Machine } from "./cluster-model.ts";
import { type Arrival, DAY_S, type Shape } from "./demand.ts";

export interface Policy {
  /** Whether the buffer refills at once, and finished matches leave their places empty until the next sync. */
  isPrompt: boolean;
  compacts: boolean;
}

export interface Outcome {
  nodeHours: number;
  /** With every match in play and every buffer packed perfectly, on nodes that come and go in no time. */
  boundHours: number;
  /** The part of `nodeHours` on nodes that are starting, or empty and waiting to be removed. */
  emptyHours: number;
  failures: number;
  moves: number;
  /** Every ten minutes. */
  samples: { nodes: number; bound: number }[];
}

export const STEP_S = 5;
const GAME_START_S = 15;
const SYNC_S = 30;
/** The first hours fill an empty cluster, and are not counted. */
export const WARM_UP_S = DAY_S / 4;

export class Simulation {
  readonly #cluster: ClusterModel;
  readonly #pool: Pool;
  readonly #fleets;
  readonly #servers = new Map<string, { server: GameServer; fleet: number }>();
  readonly #unplaced = new Set<string>();
  /** What happens to which servers, by step. */
  readonly #due = new Map<number, string[]>();
  readonly #restingUntilS = new Map<string, number>();
  readonly #outcome: Outcome = {
    nodeHours: 0,
    boundHours: 0,
    emptyHours: 0,
    failures: 0,
    moves: 0,
    samples: [],
  };
  #nowS = 0;
  #serial = 0;

  constructor(
    shape: Shape,
    private readonly policy: Policy,
    private readonly random: Random,
  ) {
    this.#cluster = new ClusterModel(shape.nodeCpus, random);
    this.#pool = new Pool(random);
    this.#fleets = shape.fleets.map((fleet) => {
      const spec: AllocationSpec = {
        scheduling: "Packed",
        selectors: [{ gameServerState: "Ready", matchLabels: { [Label.fleet]: fleet.name } }],
      };
      return { ...fleet, spec, members: new Members(), replicas: fleet.buffer };
    });
  }

  run(arrivals: Arrival[], endS: number): Outcome {
    const waiting = arrivals.toReversed();
    for (; this.#nowS < endS; this.#nowS += STEP_S) {
      for (const name of this.#due.get(this.#nowS) ?? []) this.#advance(name);
      this.#due.delete(this.#nowS);
      while ((waiting.at(-1)?.atS ?? Infinity) <= this.#nowS) this.#allocate(waiting.pop() as Arrival);
      if (this.policy.compacts && this.#nowS % (COMPACTION_INTERVAL_MS / 1000) === 0) this.#compact();
      for (const fleet of this.#fleets.keys()) this.#size(fleet);
      this.#schedule();
      if (this.#nowS >= WARM_UP_S) this.#count();
    }
    return this.#outcome;
  }

  #set(name: string, fleet: number, server: GameServer | undefined): void {
    const { members, cpu } = this.#fleets[fleet] ?? fail();
    for (const [version, sign] of [
      [this.#servers.get(name)?.server, -1],
      [server, 1],
    ] as const) {
      if (!version) continue;
      members.count(version, sign);
      const machine = this.#cluster.machines.get(version.status.nodeName ?? "");
      if (!machine) continue;
      machine.usedCpus += sign * cpu;
      if (sign > 0) machine.servers.set(name, version);
      else machine.servers.delete(name);
    }
    this.#pool.set(name, server);
    if (server) this.#servers.set(name, { server, fleet });
    else this.#servers.delete(name);
    if (server?.status.state === "Creating") this.#unplaced.add(name);
    else this.#unplaced.delete(name);
  }

  #after(delayS: number, name: string): void {
    const atS = this.#nowS + Math.max(1, Math.round(delayS / STEP_S)) * STEP_S;
    this.#due.set(atS, [...(this.#due.get(atS) ?? []), name]);
  }

  /** A game has started, or its match has ended. */
  #advance(name: string): void {
    const known = this.#servers.get(name);
    if (known)
      this.#set(
        name,
        known.fleet,
        known.server.status.state === "Allocated" ? undefined : withStatus(known.server, { state: "Ready" }),
      );
  }

  #allocate({ fleet, lengthS }: Arrival): void {
    const server = this.#pool.pick("", (this.#fleets[fleet] ?? fail()).spec);
    if (!server) return void (this.#outcome.failures += Number(this.#nowS >= WARM_UP_S));
    this.#set(server.metadata.name, fleet, withStatus(server, { state: "Allocated" }));
    this.#after(lengthS, server.metadata.name);
  }

  #size(index: number): void {
    const fleet = this.#fleets[index] ?? fail();
    const { members } = fleet;
    const wanted = members.allocated + fleet.buffer;
    if (this.#nowS % SYNC_S === 0 || (this.policy.isPrompt && wanted > fleet.replicas))
      fleet.replicas = wanted;
    const compacting = [...this.#cluster.machines].filter(([, { isCompacting }]) => isCompacting);
    const load = (node: string) => this.#pool.nodes.loadOf(node);
    const surplus = this.policy.isPrompt ? fleet.replicas - wanted : 0;
    const { create, retire } = planSet({
      desired: fleet.replicas,
      members,
      leavingNodes: new Map(compacting.map(([name]): [string, Standing] => [name, "compacting"])),
      placesHeld: placesToHold(surplus, members, [...this.#cluster.machines.keys()], load),
      startingMax: Infinity,
      now: 0,
      scaleDownOrder: (servers) =>
        scaleDownOrder(servers, {
          scheduling: "Packed",
          priorities: [],
          load,
          random: this.random,
        }),
    });
    for (const { server, reason } of retire) {
      if (reason?.cause === "Compaction") this.#outcome.moves++;
      this.#set(server.metadata.name, index, undefined);
    }
    for (let i = 0; i < create; i++) {
      const name = `${this.random().toString(36).slice(2, 7)}-${this.#serial++}`;
      const metadata = { name, uid: name, namespace: "", labels: { [Label.fleet]: fleet.name } };
      this.#set(name, index, { metadata, status: { state: "Creating" } } as object as GameServer);
    }
  }

  #schedule(): void {
    let pendingCpus = 0;
    for (const name of this.#unplaced) {
      const { server, fleet } = this.#servers.get(name) ?? fail();
      const { cpu } = this.#fleets[fleet] ?? fail();
      const machine = this.#cluster.place(cpu, this.#nowS);
      if (!machine) {
        pendingCpus += cpu;
        continue;
      }
      this.#set(
        name,
        fleet,
        withStatus(server, { state: "Scheduled", nodeName: machine.node.metadata.name }),
      );
      this.#after(GAME_START_S, name);
      if (!machine.isCompacting) continue;
      this.#setCompacting(machine, false);
      this.#restingUntilS.set(machine.node.metadata.name, this.#nowS + REST_MS / 1000);
    }
    const { added, removed } = this.#cluster.autoscale(pendingCpus, this.#nowS);
    for (const { metadata } of added) this.#pool.setNode(metadata.name, "open");
    for (const { metadata } of removed) this.#pool.setNode(metadata.name, undefined);
  }

  #compact(): void {
    const { machines, cpus } = this.#cluster;
    const surveys = Array.from(machines.values(), ({ node, servers, usedCpus, isCompacting }) => ({
      node,
      standing: isCompacting ? ("compacting" as const) : ("open" as const),
      free: { cpu: cpus - usedCpus },
      heldPorts: new Set<number>(),
      tenants: Array.from(servers, ([name, server]) => {
        const { cpu } = this.#fleets[this.#servers.get(name)?.fleet ?? 0] ?? fail();
        return {
          server,
          isMatch: server.status.state === "Allocated",
          requests: { cpu },
          fixedPorts: [],
          mayRunOn: () => true,
        };
      }),
    }));
    for (const [name, untilS] of this.#restingUntilS)
      if (untilS <= this.#nowS) this.#restingUntilS.delete(name);
    for (const { node, action } of planCompaction(surveys, new Set(this.#restingUntilS.keys()))) {
      this.#setCompacting(machines.get(node) ?? fail(), action === "start" || action === "continue");
    }
  }

  #setCompacting(machine: Machine, isCompacting: boolean): void {
    machine.isCompacting = isCompacting;
    this.#pool.setNode(machine.node.metadata.name, isCompacting ? "compacting" : "open");
  }

  #count(): void {
    const neededCpus = this.#fleets.reduce(
      (sum, { members, buffer, cpu }) => sum + (members.allocated + buffer) * cpu,
      0,
    );
    const sample = { nodes: this.#cluster.machines.size, bound: Math.ceil(neededCpus / this.#cluster.cpus) };
    this.#outcome.nodeHours += (sample.nodes * STEP_S) / 3600;
    this.#outcome.boundHours += (sample.bound * STEP_S) / 3600;
    for (const { servers } of this.#cluster.machines.values())
      if (servers.size === 0) this.#outcome.emptyHours += STEP_S / 3600;
    if (this.#nowS % 600 === 0) this.#outcome.samples.push(sample);
  }
}

function fail(): never {
  throw new Error("the simulation has lost track of something");
}
