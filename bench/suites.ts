import type { Figure } from "./measure.ts";
import { burst, fronts, lone, seats, tail } from "./scenarios/allocation.ts";
import { list, remove, restart, rollout, watch } from "./scenarios/fleet.ts";
import { countedFill, floor, replicas } from "./scenarios/kubernetes.ts";
import { ready, sdkCalls, sidecarMemory } from "./scenarios/sdk.ts";
import type { Scenario, Size } from "./target.ts";
import { openCluster } from "./targets/cluster.ts";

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
