import { AllocationPolicySpecSchema } from "./allocation-policy.ts";
import type { Cause } from "./api-error.ts";
import { autoscalerRules } from "./autoscaler-rules.ts";
import { conform, type UnknownField } from "./conform.ts";
import { fleetRules, gameServerSetRules } from "./fleet-rules.ts";
import { gameServerRules } from "./gameserver-rules.ts";
import { AllocationPolicies, type Kind } from "./kinds.ts";
import type { Draft, KubeObject } from "./meta.ts";
import { type Admitting, AGE_COLUMN, type Rules } from "./rules.ts";
import type { Schema } from "./schema.ts";

const allocationPolicyRules: Rules = {
  kind: AllocationPolicies,
  description: "One cluster that multi-cluster allocations may go to.",
  spec: AllocationPolicySpecSchema,
  columns: [
    { name: "Cluster", type: "string", jsonPath: ".spec.connectionInfo.clusterName" },
    { name: "Priority", type: "integer", jsonPath: ".spec.priority" },
    { name: "Weight", type: "integer", jsonPath: ".spec.weight" },
    AGE_COLUMN,
  ],
};

/** Regatta's stored kinds. */
export const ALL_RULES: readonly Rules[] = [
  gameServerRules,
  gameServerSetRules,
  fleetRules,
  autoscalerRules,
  allocationPolicyRules,
];

export function rulesFor(kind: Kind): Rules | undefined {
  return ALL_RULES.find((rules) => rules.kind === kind);
}

/** The schema of a whole object. Its metadata is for the store to check. */
export function objectSchema({
  description,
  spec,
  status,
}: Pick<Rules, "description" | "spec" | "status">): Schema {
  return {
    type: "object",
    description,
    required: ["spec"],
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
      spec,
      ...(status && { status }),
    },
  };
}

const schemas = new WeakMap<object, Schema>();

function schemaOf(rules: Parameters<typeof objectSchema>[0]): Schema {
  let schema = schemas.get(rules);
  if (!schema) schemas.set(rules, (schema = objectSchema(rules)));
  return schema;
}

export interface Admitted<T extends KubeObject> {
  /** Meaningful only when there are no causes. */
  object: Draft<T>;
  causes: Cause[];
  unknownFields: UnknownField[];
}

/** All that stands between a user's object and the store: the schema, then defaults, then the kind's own checks. */
export function admit<T extends KubeObject>(
  rules: Rules<T>,
  given: unknown,
  admitting: Admitting<T>,
): Admitted<T> {
  const { value, causes, unknownFields } = conform(schemaOf(rules), given, "", admitting.old);
  const conformed = { metadata: {}, ...(value as object) } as Draft<T>;
  if (causes.length > 0) return { object: conformed, causes, unknownFields };
  const object = rules.withDefaults?.(conformed, admitting) ?? conformed;
  return { object, causes: [...(rules.check?.(object, admitting) ?? [])], unknownFields };
}
