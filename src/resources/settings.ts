import type { ResourceRequirements } from "./core.ts";
import { DEFAULT_GATES, type Gates } from "./gates.ts";
import { DEFAULT_PORT_RANGE } from "./names.ts";

/** Both bounds are inclusive. */
export interface PortRange {
  min: number;
  max: number;
}

/** What an installation is configured with. It is all that the code above `Store` knows of its back end. */
export interface Settings {
  gates: Gates;
  platform: "generic" | "gke-autopilot";
  portRanges: Readonly<Record<string, PortRange>>;
  listItemsMax: number;
  sidecar: {
    image: string;
    alwaysPull: boolean;
    pullSecret?: string;
    resources: ResourceRequirements;
    runAsUser: number;
    serviceAccount: string;
  };
  /** Servers that one set creates, and removes, in a round. */
  createsPerRound: number;
  removalsPerRound: number;
  /** A set stops creating while this many of its servers are still starting. */
  startingMax: number;
}

export const DEFAULT_SETTINGS: Settings = {
  gates: DEFAULT_GATES,
  platform: "generic",
  portRanges: { [DEFAULT_PORT_RANGE]: { min: 7000, max: 8000 } },
  listItemsMax: 1000,
  sidecar: {
    image: "regatta",
    alwaysPull: false,
    resources: { requests: { cpu: "30m" } },
    runAsUser: 1000,
    serviceAccount: "agones-sdk",
  },
  createsPerRound: 64,
  removalsPerRound: 64,
  startingMax: 5000,
};

export function portCount({ portRanges }: Settings): number {
  return Object.values(portRanges).reduce((sum, { min, max }) => sum + max - min + 1, 0);
}

/** Throws unless every range is well formed and no two share a port. */
export function checkPortRanges(ranges: Settings["portRanges"]): void {
  let previous: [string, PortRange] | undefined;
  for (const entry of Object.entries(ranges).toSorted(([, a], [, b]) => a.min - b.min)) {
    const [name, { min, max }] = entry;
    if (!Number.isInteger(min) || !Number.isInteger(max) || min < 1 || max > 65_535 || min > max) {
      throw new Error(`port range "${name}" (${min}-${max}) must run upwards, within 1-65535`);
    }
    if (previous && min <= previous[1].max)
      throw new Error(`port ranges "${previous[0]}" and "${name}" overlap`);
    previous = entry;
  }
}
