import { GameServerSpecSchema } from "./gameserver.ts";
import type { KubeObject } from "./meta.ts";
import {
  array,
  dateTime,
  int32,
  int64,
  intOrString,
  mapOf,
  metadataPatch,
  nullable,
  object,
  oneOf,
  optional,
  PrioritySchema,
  SCHEDULINGS,
  type Static,
  string,
} from "./schema.ts";

const TemplateSchema = object(
  {
    metadata: optional(
      object({
        ...metadataPatch("").properties,
        // Accepted because Go clients and exports carry them; never used.
        name: optional(string({ description: "Ignored." })),
        generateName: optional(string({ description: "Ignored." })),
        namespace: optional(string({ description: "Ignored." })),
        creationTimestamp: optional(nullable(dateTime({ description: "Ignored." }))),
      }),
    ),
    spec: GameServerSpecSchema,
  },
  { description: "The GameServer to run. On a Fleet, any change starts a rollout." },
);

const sharedSpec = {
  replicas: int32({
    minimum: 0,
    default: 0,
    description: "How many servers to keep, Allocated ones included.",
  }),
  scheduling: optional(
    oneOf(SCHEDULINGS, { description: "Packed (default) fills few nodes; Distributed spreads over many." }),
  ),
  allocationOverflow: optional(
    nullable(
      metadataPatch("Put on Allocated servers that are beyond `replicas` after a scale-down or a rollout."),
    ),
  ),
  priorities: optional(
    nullable(
      array(PrioritySchema, { description: "Which servers a scale-down takes first, by spare room." }),
    ),
  ),
  template: TemplateSchema,
};

export const GameServerSetSpecSchema = object(sharedSpec);

export const FleetSpecSchema = object({
  ...sharedSpec,
  strategy: optional(
    object({
      type: optional(oneOf(["RollingUpdate", "Recreate"], { description: "Default RollingUpdate." })),
      rollingUpdate: optional(
        nullable(
          object({
            maxSurge: optional(intOrString({ description: "Extra servers during a rollout. Default 25%." })),
            maxUnavailable: optional(
              intOrString({ description: "Ready servers that a rollout may take away. Default 25%." }),
            ),
          }),
        ),
      ),
    }),
  ),
});

const TotalsSchema = object({
  count: int64({ default: 0 }),
  capacity: int64({ default: 0 }),
  allocatedCount: int64({ default: 0 }),
  allocatedCapacity: int64({ default: 0 }),
});

const ConditionSchema = object({
  type: string(),
  status: oneOf(["True", "False", "Unknown"]),
  reason: optional(string()),
  message: optional(string()),
  lastTransitionTime: optional(dateTime()),
});

const count = (description: string) => int32({ minimum: 0, default: 0, description });

const sharedStatus = {
  replicas: count("Servers that are not leaving, in any state."),
  readyReplicas: count("Ready servers."),
  reservedReplicas: count("Reserved servers."),
  allocatedReplicas: count("Allocated servers."),
  players: optional(nullable(object({ count: int64({ default: 0 }), capacity: int64({ default: 0 }) }))),
  counters: optional(nullable(mapOf(TotalsSchema, { description: "Sums for each counter." }))),
  lists: optional(nullable(mapOf(TotalsSchema, { description: "Sums for each list." }))),
  observedGeneration: optional(int64({ description: "The `metadata.generation` that this status answers." })),
  conditions: optional(
    array(ConditionSchema, { description: "Whether it is progressing, and if not, why." }),
  ),
};

export const GameServerSetStatusSchema = object({
  ...sharedStatus,
  shutdownReplicas: count("Servers that are leaving."),
});

export const FleetStatusSchema = object({
  ...sharedStatus,
  allocations: optional(int64({ minimum: 0, description: "How often a server has become Allocated." })),
});

export type GameServerTemplate = Static<typeof TemplateSchema>;
export type Totals = Static<typeof TotalsSchema>;
export type FleetSpec = Static<typeof FleetSpecSchema>;
export type FleetStatus = Static<typeof FleetStatusSchema>;
export type GameServerSetSpec = Static<typeof GameServerSetSpecSchema>;
export type GameServerSetStatus = Static<typeof GameServerSetStatusSchema>;

export interface Fleet extends KubeObject {
  spec: FleetSpec;
  status?: FleetStatus;
}

export interface GameServerSet extends KubeObject {
  spec: GameServerSetSpec;
  status?: GameServerSetStatus;
}
