import type { KubeObject } from "./meta.ts";
import {
  array,
  boolean,
  dateTime,
  int32,
  int64,
  intOrString,
  mapOf,
  nullable,
  object,
  oneOf,
  optional,
  type Static,
  string,
} from "./schema.ts";

const BufferSchema = object({
  bufferSize: intOrString({
    description: "Servers to keep beyond the Allocated ones: a number, or a share such as `20%`.",
  }),
  minReplicas: optional(int32({ minimum: 0 })),
  maxReplicas: int32({ minimum: 1 }),
});

const CapacitySchema = object({
  key: string({ description: "The name of the counter or list." }),
  bufferSize: intOrString({ description: "Free room to keep: a number, or a share such as `20%`." }),
  minCapacity: optional(int64({ minimum: 0 })),
  maxCapacity: int64({ minimum: 1 }),
});

const EndpointSchema = object({
  url: optional(string({ description: "A full URL. Give this or `service`." })),
  service: optional(
    object({
      name: string(),
      namespace: optional(string()),
      path: optional(string()),
      port: optional(int32()),
    }),
  ),
  caBundle: optional(nullable(string({ format: "byte", description: "Base64 PEM of the roots to trust." }))),
});

const WasmSchema = object({
  from: object({ url: EndpointSchema }),
  function: optional(string({ default: "scale", description: "The export to call." })),
  config: optional(mapOf(string(), { description: "Values that the module can read." })),
  hash: optional(string({ pattern: "^([a-fA-F0-9]{64})?$", description: "The module's SHA-256." })),
});

const SIMPLE_TYPES = ["Buffer", "Webhook", "Counter", "List", "Wasm"] as const;

const simpleBlocks = {
  buffer: optional(nullable(BufferSchema)),
  webhook: optional(nullable(EndpointSchema)),
  counter: optional(nullable(CapacitySchema)),
  list: optional(nullable(CapacitySchema)),
  wasm: optional(nullable(WasmSchema)),
};

const ScheduleSchema = object({
  between: optional(object({ start: optional(nullable(dateTime())), end: optional(nullable(dateTime())) })),
  activePeriod: optional(
    object({
      timezone: optional(string({ description: "An IANA name. Default UTC." })),
      startCron: optional(string({ description: "When each window opens." })),
      duration: optional(string({ description: "How long each window lasts, such as `2h45m`." })),
    }),
  ),
  policy: object({ type: oneOf(SIMPLE_TYPES), ...simpleBlocks }),
});

const ChainEntrySchema = object({
  id: optional(string({ description: "Shown in status and events. Default: the entry's index." })),
  type: oneOf([...SIMPLE_TYPES, "Schedule"]),
  ...simpleBlocks,
  schedule: optional(nullable(ScheduleSchema)),
});

const PolicySchema = object({
  type: oneOf([...SIMPLE_TYPES, "Schedule", "Chain"]),
  ...simpleBlocks,
  schedule: optional(nullable(ScheduleSchema)),
  chain: optional(
    nullable(array(ChainEntrySchema, { description: "The first entry that gives a size wins." })),
  ),
});

export const FleetAutoscalerSpecSchema = object({
  fleetName: string({ minLength: 1, maxLength: 63, pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$" }),
  policy: PolicySchema,
  sync: optional(
    object({
      type: optional(oneOf(["FixedInterval"])),
      fixedInterval: optional(
        object({ seconds: optional(int32({ minimum: 0, description: "Default 30." })) }),
      ),
    }),
  ),
});

export const FleetAutoscalerStatusSchema = object({
  currentReplicas: int32({ default: 0 }),
  desiredReplicas: int32({ default: 0 }),
  ableToScale: boolean({ default: false }),
  scalingLimited: boolean({ default: false }),
  lastScaleTime: optional(nullable(dateTime())),
  lastAppliedPolicy: optional(string()),
  reason: optional(string({ description: "Why the last evaluation gave this size, or gave none." })),
});

export type BufferPolicy = Static<typeof BufferSchema>;
export type CapacityPolicy = Static<typeof CapacitySchema>;
export type Endpoint = Static<typeof EndpointSchema>;
export type WasmPolicy = Static<typeof WasmSchema>;
export type SchedulePolicy = Static<typeof ScheduleSchema>;
export type ChainEntry = Static<typeof ChainEntrySchema>;
export type Policy = Static<typeof PolicySchema>;
export type FleetAutoscalerSpec = Static<typeof FleetAutoscalerSpecSchema>;
export type FleetAutoscalerStatus = Static<typeof FleetAutoscalerStatusSchema>;

export interface FleetAutoscaler extends KubeObject {
  spec: FleetAutoscalerSpec;
  status?: FleetAutoscalerStatus;
}
