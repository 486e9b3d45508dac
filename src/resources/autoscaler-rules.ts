import { parseDuration } from "../support/duration.ts";
import { sameJson } from "../support/json.ts";
import { checkPolicy } from "./autoscaler-policy-rules.ts";
import {
  type FleetAutoscaler,
  type FleetAutoscalerSpec,
  FleetAutoscalerSpecSchema,
  FleetAutoscalerStatusSchema,
} from "./autoscaler.ts";
import { FleetAutoscalers } from "./kinds.ts";
import { checkOptions, type Options } from "./options.ts";
import { AGE_COLUMN, type Rules } from "./rules.ts";

const DEFAULT_INTERVAL_SECONDS = 30;
const SCALE_DOWN_DELAY = "regatta/scale-down-delay";
const SCALE_TO_ZERO_AFTER = "regatta/scale-to-zero-after";

export const AUTOSCALER_OPTIONS: Options = {
  [SCALE_DOWN_DELAY]: {
    parse: parseDuration,
    expected: "a duration such as 5m",
    description: "The Fleet shrinks only to the largest size that the policy gave within this time.",
  },
  [SCALE_TO_ZERO_AFTER]: {
    parse: parseDuration,
    expected: "a duration such as 15m",
    description: "A Fleet that is unused for this long goes to zero, until a request wakes it.",
  },
};

export function intervalSeconds({ sync }: FleetAutoscalerSpec): number {
  return sync?.fixedInterval?.seconds || DEFAULT_INTERVAL_SECONDS;
}

export function scaleDownDelayMs({ metadata }: FleetAutoscaler): number {
  return parseDuration(metadata.annotations?.[SCALE_DOWN_DELAY] ?? "0") ?? 0;
}

export function scaleToZeroAfterMs({ metadata }: FleetAutoscaler): number | undefined {
  return parseDuration(metadata.annotations?.[SCALE_TO_ZERO_AFTER] ?? "");
}

export const autoscalerRules: Rules<FleetAutoscaler> = {
  kind: FleetAutoscalers,
  description: "Sets one Fleet's `replicas` by a policy.",
  spec: FleetAutoscalerSpecSchema,
  status: FleetAutoscalerStatusSchema,
  columns: [
    { name: "Fleet", type: "string", jsonPath: ".spec.fleetName" },
    { name: "Policy", type: "string", jsonPath: ".spec.policy.type" },
    { name: "Current", type: "integer", jsonPath: ".status.currentReplicas" },
    { name: "Desired", type: "integer", jsonPath: ".status.desiredReplicas" },
    AGE_COLUMN,
  ],

  withDefaults(autoscaler) {
    const fixedInterval = { seconds: intervalSeconds(autoscaler.spec) };
    return { ...autoscaler, spec: { ...autoscaler.spec, sync: { type: "FixedInterval", fixedInterval } } };
  },

  *check({ metadata, spec }, { settings, old }) {
    // What was admitted once stays editable after a gate is turned off.
    if (!sameJson(old?.spec.policy, spec.policy))
      yield* checkPolicy(spec.policy, "spec.policy", settings.gates);
    yield* checkOptions(AUTOSCALER_OPTIONS, metadata.annotations, "metadata.annotations");
  },
};
