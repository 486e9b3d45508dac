import {
  type FleetAutoscaler,
  FleetAutoscalerSpecSchema,
  FleetAutoscalerStatusSchema,
} from "./autoscaler.ts";
import { FleetAutoscalers } from "./kinds.ts";
import { AGE_COLUMN, type Rules } from "./rules.ts";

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
};
