import { sameJson } from "../support/json.ts";
import { checkPolicy } from "./autoscaler-policy-rules.ts";
import {
  type FleetAutoscaler,
  type FleetAutoscalerSpec,
  FleetAutoscalerSpecSchema,
  FleetAutoscalerStatusSchema,
} from "./autoscaler.ts";
import { FleetAutoscalers } from "./kinds.ts";
import { AUTOSCALER_OPTIONS } from "./known-options.ts";
import { keyOf } from "./meta.ts";
import { checkOptions, optionOf } from "./options.ts";
import { AGE_COLUMN, type Rules } from "./rules.ts";

const DEFAULT_INTERVAL_SECONDS = 30;

export function scaledFleetKey({ metadata, spec }: FleetAutoscaler): string {
  return keyOf({ namespace: metadata.namespace, name: spec.fleetName });
}

export function intervalSeconds({ sync }: FleetAutoscalerSpec): number {
  return sync?.fixedInterval?.seconds || DEFAULT_INTERVAL_SECONDS;
}

export function scaleDownDelayMs({ metadata }: FleetAutoscaler): number {
  return optionOf(AUTOSCALER_OPTIONS, "regatta/scale-down-delay", metadata.annotations) ?? 0;
}

export function scaleToZeroAfterMs({ metadata }: FleetAutoscaler): number | undefined {
  return optionOf(AUTOSCALER_OPTIONS, "regatta/scale-to-zero-after", metadata.annotations);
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
