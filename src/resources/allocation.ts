import type { GameServerStatus } from "./gameserver.ts";
import { OPERATORS } from "./labels.ts";
import type { ObjectMeta, StringMap } from "./meta.ts";
import {
  array,
  boolean,
  int64,
  mapOf,
  metadataPatch,
  object,
  oneOf,
  optional,
  PrioritySchema,
  SCHEDULINGS,
  type Static,
  string,
} from "./schema.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";

/** Of selectors, expressions, priorities, counters or lists in one request. */
const PARTS_MAX = 100;
const { listItemsMax } = DEFAULT_SETTINGS;

const amount = (description: string) => optional(int64({ minimum: 0, description }));
const values = (description: string) => optional(array(string(), { maxItems: listItemsMax, description }));

const labelSelector = {
  matchLabels: optional(mapOf(string(), { maxProperties: PARTS_MAX })),
  matchExpressions: optional(
    array(object({ key: string(), operator: oneOf(OPERATORS), values: values("For In and NotIn.") }), {
      maxItems: PARTS_MAX,
    }),
  ),
};

const available = {
  minAvailable: amount("The least spare room."),
  maxAvailable: amount("The most spare room. 0 means no limit."),
};

const SelectorSchema = object({
  ...labelSelector,
  gameServerState: oneOf(["Ready", "Allocated"], { default: "Ready" }),
  counters: optional(
    mapOf(
      object({
        minCount: amount("The lowest count."),
        maxCount: amount("The highest count. 0 means no limit."),
        ...available,
      }),
      { maxProperties: PARTS_MAX },
    ),
  ),
  lists: optional(
    mapOf(
      object({
        containsValue: optional(string({ description: "A value that the list holds." })),
        ...available,
      }),
      {
        maxProperties: PARTS_MAX,
      },
    ),
  ),
});

const CounterActionSchema = object({
  action: optional(oneOf(["Increment", "Decrement"])),
  amount: amount("Given together with `action`."),
  capacity: amount("Set first. The count is lowered to fit."),
});

const ListActionSchema = object({
  addValues: values("Appended, unless already there."),
  deleteValues: values("Removed, if there."),
  capacity: optional(
    int64({ minimum: 0, maximum: listItemsMax, description: "Set first. The tail is cut to fit." }),
  ),
});

const selectors = (description: string) =>
  optional(array(SelectorSchema, { maxItems: PARTS_MAX, description }));

export const AllocationSpecSchema = object(
  {
    selectors: selectors("In order of preference. The first with any match wins."),
    preferred: selectors("Deprecated. Tried before `required` when `selectors` is empty."),
    required: optional(SelectorSchema),
    scheduling: oneOf(SCHEDULINGS, {
      default: "Packed",
      description: "Packed takes from the fullest node; Distributed at random.",
    }),
    priorities: optional(array(PrioritySchema, { maxItems: PARTS_MAX })),
    metadata: optional(metadataPatch("Put on the allocated server.")),
    counters: optional(mapOf(CounterActionSchema, { maxProperties: PARTS_MAX })),
    lists: optional(mapOf(ListActionSchema, { maxProperties: PARTS_MAX })),
    multiClusterSetting: optional(
      object({ enabled: optional(boolean()), policySelector: optional(object(labelSelector)) }),
    ),
  },
  { default: {} },
);

export type Selector = Static<typeof SelectorSchema>;
export type CounterAction = Static<typeof CounterActionSchema>;
export type ListAction = Static<typeof ListActionSchema>;

/** After admission, `selectors` is always filled in. */
export type AllocationSpec = Static<typeof AllocationSpecSchema> & { selectors: Selector[] };

export interface Allocated extends Pick<
  GameServerStatus,
  "address" | "addresses" | "ports" | "nodeName" | "counters" | "lists"
> {
  state: "Allocated";
  gameServerName: string;
  /** `local`, or the endpoint of the cluster that answered. */
  source: string;
  metadata: { labels?: StringMap; annotations?: StringMap };
}

export interface Refused {
  state: "UnAllocated" | "Contention";
  gameServerName: "";
  source: "";
  /** Why, in words. Agones has no such field, and its clients pass over it. */
  message: string;
}

export type AllocationStatus = Allocated | Refused;

export interface GameServerAllocation {
  apiVersion: string;
  kind: string;
  metadata: Partial<ObjectMeta>;
  spec: AllocationSpec;
  status?: AllocationStatus;
}
