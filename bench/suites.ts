import type { Figure } from "./measure.ts";
import { burst, fronts, lone, seats, tail } from "./scenarios/allocation.ts";
import { fill, list, remove, restart, rollout, watch } from "./scenarios/fleet.ts";
import { growth } from "./scenarios/growth.ts";
import { countedFill, floor, replicas } from "./scenarios/kubernetes.ts";
import { bareServer, cliStart, memoryPerServer } from "./scenarios/machine.ts";
import { ready, sdkCalls, sidecarMemory } from "./scenarios/sdk.ts";
import type { Scenario, Size } from "./target.ts";
import { openCluster } from "./targets/cluster.ts";
import { openInProcess } from "./targets/in-process.ts";
import { openMachine, openWithProcesses } from "./targets/machine.ts";

export interface Trial {
  suite: SuiteName;
  scenarios: string[];
  size: Size;
}

interface Traits {
  title: string;
  sizes: number[];
  needsCluster?: boolean;
  runs?: number;
}

interface Suite extends Traits {
  scenarios: string[];
  run(trial: { scenarios: string[]; size: Size }, record: (figure: Figure) => void): Promise<void>;
}

/** Scenarios run in the order given, on one target. Each works alone too. */
function suite<T extends { close(): Promise<void> }>(
  traits: Traits,
  open: (size: Size) => Promise<T>,
  scenarios: Record<string, Scenario<T>>,
): Suite {
  return {
    ...traits,
    scenarios: Object.keys(scenarios),
    async run({ scenarios: chosen, size }, record) {
      const target = await open(size);
      try {
        for (const [name, scenario] of Object.entries(scenarios)) {
          if (chosen.includes(name)) (await scenario(target, size)).forEach(record);
        }
      } finally {
        await target.close();
      }
    },
  };
}

const BREADTH = { fronts, list, watch, rollout, restart };

export const SUITES = {
  machine: suite({ title: "On one machine", sizes: [10_000] }, openMachine, {
    fill,
    lone,
    burst,
    seats,
    floor: bareServer,
  }),
  "machine-breadth": suite(
    { title: "Other interfaces on one machine", sizes: [1000, 10_000] },
    openMachine,
    BREADTH,
  ),
  processes: suite({ title: "Real processes on one machine", sizes: [200] }, openWithProcesses, {
    memory: memoryPerServer,
    sdk: sdkCalls,
    cli: cliStart,
  }),
  growth: suite({ title: "Growth, in one process", sizes: [1000, 10_000, 100_000] }, openInProcess, {
    growth,
  }),
  kubernetes: suite({ title: "On Kubernetes", sizes: [1000], needsCluster: true }, openCluster, {
    ready,
    fill: countedFill,
    lone,
    burst,
    replicas,
    delete: remove,
    seats,
    tail,
    floor,
  }),
  "kubernetes-breadth": suite(
    { title: "Other interfaces on Kubernetes", sizes: [1000], needsCluster: true },
    openCluster,
    { sdk: sdkCalls, ...BREADTH },
  ),
  sidecar: suite({ title: "The sidecar", sizes: [3], needsCluster: true, runs: 1 }, openCluster, {
    memory: sidecarMemory,
  }),
};

export type SuiteName = keyof typeof SUITES;
