export type Stage = "stable" | "beta" | "alpha" | "dev";

/** The one table of feature gates. The processes, the chart and the docs all read it. */
export const GATES = {
  AutopilotPassthroughPort: { stage: "stable", effect: "Passthrough ports on GKE Autopilot" },
  DisableResyncOnSDKServer: { stage: "stable", effect: "The SDK watch sends changes only" },
  PortPolicyNone: { stage: "stable", effect: "The `None` port policy" },
  PortRanges: { stage: "stable", effect: "Named port ranges" },
  RollingUpdateFix: { stage: "stable", effect: "Rolling updates measured against Ready servers" },
  CountsAndLists: { stage: "beta", effect: "Counters and lists in servers, allocation and autoscalers" },
  FleetAutoscaleRequestMetaData: {
    stage: "beta",
    effect: "Webhook and Wasm autoscalers receive the Fleet's labels and annotations",
  },
  GKEAutopilotExtendedDurationPods: { stage: "beta", effect: "`eviction.safe: OnUpgrade` on GKE Autopilot" },
  ScheduledAutoscaler: { stage: "beta", effect: "The Schedule and Chain autoscaler policies" },
  SidecarContainers: { stage: "beta", effect: "The SDK server runs as a native sidecar" },
  PlayerAllocationFilter: { stage: "alpha", effect: "None; accepted so that Agones' values work" },
  PlayerTracking: {
    stage: "alpha",
    effect: "The alpha SDK's player calls, and `players` in spec and status",
  },
  WasmAutoscaler: { stage: "alpha", effect: "The Wasm autoscaler policy" },
  ProcessorAllocator: { stage: "dev", effect: "None; Regatta's allocators always share one writer" },
  Example: { stage: "dev", effect: "None" },
} as const satisfies Record<string, { stage: Stage; effect: string }>;

export type GateName = keyof typeof GATES;
export type Gates = Readonly<Record<GateName, boolean>>;

const GATE_NAMES = Object.keys(GATES) as GateName[];

export const DEFAULT_GATES = Object.fromEntries(
  GATE_NAMES.map((name) => [name, GATES[name].stage === "stable" || GATES[name].stage === "beta"]),
) as Gates;

export const TRUE_WORDS = ["1", "t", "T", "true", "TRUE", "True"];
export const FALSE_WORDS = ["0", "f", "F", "false", "FALSE", "False"];

/**
 * Reads `A=true&B=false`. The last value of a repeated name counts, as it does in the chart. `skipsUnknown` is
 * for a list that a newer Regatta may have written.
 */
export function parseGates(query = "", { skipsUnknown = false } = {}): Gates {
  const gates = { ...DEFAULT_GATES };
  for (const [given, value] of new URLSearchParams(query)) {
    const name = GATE_NAMES.find((known) => known === given);
    if (!name && skipsUnknown) continue;
    if (!name) throw new Error(`unknown feature gate "${given}"; the gates are ${GATE_NAMES.join(", ")}`);
    if (!TRUE_WORDS.includes(value) && !FALSE_WORDS.includes(value)) {
      throw new Error(`feature gate ${name} must be true or false, not "${value}"`);
    }
    gates[name] = GATES[name].stage === "stable" || TRUE_WORDS.includes(value);
  }
  return gates;
}

export function formatGates(gates: Gates): string {
  return GATE_NAMES.map((name) => `${name}=${gates[name]}`).join("&");
}
