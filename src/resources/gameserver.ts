import type { PodTemplate } from "./core.ts";
import podTemplateSchema from "./generated/pod-template.json" with { type: "json" };
import type { KubeObject } from "./meta.ts";
import {
  array,
  boolean,
  dateTime,
  int32,
  int64,
  mapOf,
  nullable,
  object,
  oneOf,
  optional,
  SCHEDULINGS,
  type Static,
  string,
  typed,
} from "./schema.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";
import { STATES } from "./states.ts";

const KEYS_MAX = 1000;
const { listItemsMax } = DEFAULT_SETTINGS;

const portNumber = (description: string) => int32({ minimum: 1, maximum: 65_535, description });

const PortSchema = object({
  name: optional(string({ description: "Shown beside the number in status and in allocation replies." })),
  portPolicy: optional(
    oneOf(["Dynamic", "Static", "Passthrough", "None"], {
      description:
        "Dynamic (default): a free host port. Static: `hostPort` as given. Passthrough: a free port, the same inside the container. None: no host port.",
    }),
  ),
  range: optional(string({ description: "The named range that the port comes from. Default `default`." })),
  protocol: optional(oneOf(["UDP", "TCP", "TCPUDP"], { description: "Default UDP." })),
  container: optional(string({ description: "The container that listens. Default: the game container." })),
  containerPort: optional(portNumber("The port that the container listens on.")),
  hostPort: optional(portNumber("The port that players connect to. Set it only under Static.")),
});

const HealthSchema = object({
  disabled: optional(boolean({ description: "Turns health checking off." })),
  initialDelaySeconds: optional(
    int32({ minimum: 0, description: "The wait before the first check. Default 5." }),
  ),
  periodSeconds: optional(int32({ minimum: 0, description: "The longest gap between pings. Default 5." })),
  failureThreshold: optional(
    int32({ minimum: 1, description: "Missed periods in a row that make the server Unhealthy. Default 3." }),
  ),
});

const CounterSchema = object({
  count: int64({ minimum: 0, default: 0 }),
  capacity: int64({ minimum: 0, default: 1000 }),
});

const ListSchema = object({
  capacity: int64({ minimum: 0, maximum: listItemsMax, default: 1000 }),
  values: array(string(), { maxItems: listItemsMax, "x-kubernetes-list-type": "set", default: [] }),
});

const counters = (description: string) =>
  optional(nullable(mapOf(CounterSchema, { maxProperties: KEYS_MAX, description })));
const lists = (description: string) =>
  optional(nullable(mapOf(ListSchema, { maxProperties: KEYS_MAX, description })));

const EvictionSchema = object({
  safe: optional(
    oneOf(["Never", "OnUpgrade", "Always"], {
      description:
        "Who may evict the Pod. Never (default): nobody. OnUpgrade: a drain. Always: a cluster autoscaler too.",
    }),
  ),
});

export const GameServerSpecSchema = object({
  template: typed<PodTemplate>({
    ...podTemplateSchema,
    description: "The Pod to run, as a PodTemplateSpec.",
  }),
  container: optional(
    string({
      maxLength: 63,
      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$",
      description: "The game container's name. Needed when there are several containers.",
    }),
  ),
  ports: optional(nullable(array(PortSchema))),
  health: optional(HealthSchema),
  scheduling: optional(
    oneOf(SCHEDULINGS, { description: "Packed (default) fills few nodes; Distributed spreads over many." }),
  ),
  sdkServer: optional(
    object({
      logLevel: optional(oneOf(["Error", "Info", "Debug", "Trace"], { description: "Default Info." })),
      grpcPort: optional(portNumber("Default 9357.")),
      httpPort: optional(portNumber("Default 9358.")),
    }),
  ),
  players: optional(
    nullable(
      object(
        { initialCapacity: optional(int64({ minimum: 0 })) },
        { description: "Needs the PlayerTracking gate." },
      ),
    ),
  ),
  counters: counters("Counters that the server starts with."),
  lists: lists("Lists that the server starts with."),
  eviction: optional(EvictionSchema),
});

export const GameServerStatusSchema = object(
  {
    state: oneOf(STATES, { default: "PortAllocation" }),
    ports: optional(nullable(array(object({ name: optional(string()), port: int32({ default: 0 }) })))),
    address: optional(string({ description: "Where players connect. Empty until the server is placed." })),
    addresses: optional(
      nullable(
        array(object({ type: string({ default: "" }), address: string({ default: "" }) }), {
          description: "All of the Node's addresses, then the Pod's.",
        }),
      ),
    ),
    nodeName: optional(string()),
    reservedUntil: optional(nullable(dateTime({ description: "When a reservation runs out." }))),
    players: optional(
      nullable(
        object({
          count: int64({ default: 0 }),
          capacity: int64({ default: 0 }),
          ids: optional(nullable(array(string()))),
        }),
      ),
    ),
    counters: counters("The live counters."),
    lists: lists("The live lists."),
    eviction: optional(EvictionSchema),
  },
  { default: { state: "PortAllocation" } },
);

export type GameServerPort = Static<typeof PortSchema>;
export type Health = Static<typeof HealthSchema>;
export type Counter = Static<typeof CounterSchema>;
export type List = Static<typeof ListSchema>;
export type GameServerSpec = Static<typeof GameServerSpecSchema>;
export type GameServerStatus = Static<typeof GameServerStatusSchema>;

export interface GameServer extends KubeObject {
  spec: GameServerSpec;
  status: GameServerStatus;
}
