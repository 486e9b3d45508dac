// Models of what is not Regatta's: Kubernetes' scheduler and the cluster autoscaler.
import type { Node } from "../../src/resources/core.ts";
import type { GameServer } from "../../src/resources/gameserver.ts";
import type { Random } from "../../src/support/clock.ts";

export const NODE_START_S = 90;
/** The cluster autoscaler's default `scale-down-unneeded-time`. */
export const UNNEEDED_S = 600;

const SCAN_S = 10;

export interface Machine {
  node: Node;
  readyAtS: number;
  usedCpus: number;
  servers: Map<string, GameServer>;
  emptySinceS: number;
  isCompacting: boolean;
}

/** The autoscaler gives such a node the soft taint `DeletionCandidateOfClusterAutoscaler`. */
const isUnneeded = ({ servers, emptySinceS }: Machine, nowS: number) =>
  servers.size === 0 && nowS - emptySinceS >= SCAN_S;

export class ClusterModel {
  readonly machines = new Map<string, Machine>();
  #serial = 0;

  constructor(
    readonly cpus: number,
    private readonly random: Random,
  ) {}

  /** By the scheduler's default weights: 3 for soft taints, 2 for Pod affinity, and 1 for free resources. */
  place(cpu: number, nowS: number): Machine | undefined {
    const fitting = [...this.machines.values()].filter(
      ({ readyAtS, usedCpus }) => readyAtS <= nowS && usedCpus + cpu <= this.cpus,
    );
    const sizes = fitting.map(({ servers }) => servers.size);
    const [fewest, most] = [Math.min(...sizes), Math.max(...sizes)];
    let best: { machine: Machine; score: number } | undefined;
    for (const machine of fitting) {
      const affinity = most > fewest ? (machine.servers.size - fewest) / (most - fewest) : 0;
      const score =
        3 * Number(!machine.isCompacting && !isUnneeded(machine, nowS)) +
        2 * affinity +
        (1 - (machine.usedCpus + cpu) / this.cpus) +
        this.random() * 1e-6;
      if (!best || score > best.score) best = { machine, score };
    }
    return best?.machine;
  }

  /** Adds nodes for Pods that fit nowhere, and removes those that have been empty long enough. */
  autoscale(pendingCpus: number, nowS: number): { added: Node[]; removed: Node[] } {
    const all = [...this.machines.values()];
    const coming = all.filter(({ readyAtS }) => readyAtS > nowS).length;
    const added = Array.from({ length: Math.max(0, Math.ceil(pendingCpus / this.cpus) - coming) }, () =>
      this.#add(nowS),
    );
    for (const machine of all) if (machine.servers.size > 0) machine.emptySinceS = nowS;
    const removed = all.filter(({ emptySinceS }) => nowS - emptySinceS >= UNNEEDED_S).map(({ node }) => node);
    for (const { metadata } of removed) this.machines.delete(metadata.name);
    return { added, removed };
  }

  #add(nowS: number): Node {
    const name = `${this.random().toString(36).slice(2, 6)}-${this.#serial++}`;
    const node = { metadata: { name } } as Node;
    const readyAtS = nowS + NODE_START_S;
    this.machines.set(name, {
      node,
      readyAtS,
      usedCpus: 0,
      servers: new Map(),
      emptySinceS: readyAtS,
      isCompacting: false,
    });
    return node;
  }
}
