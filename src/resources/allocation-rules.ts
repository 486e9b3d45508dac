import { isRecord, sameJson } from "../support/json.ts";
import { objectSchema } from "./admission.ts";
import {
  type AllocationSpec,
  AllocationSpecSchema,
  type GameServerAllocation,
  type Selector,
} from "./allocation.ts";
import { type Cause, invalid } from "./api-error.ts";
import { forbidden, invalidValue, required } from "./causes.ts";
import { conform } from "./conform.ts";
import { gateIsOff } from "./gameserver-rules.ts";
import { Allocations, typeOf } from "./kinds.ts";
import { REQUEST_OPTIONS } from "./known-options.ts";
import { checkMetadata, checkSelector } from "./labels.ts";
import { withListLimit } from "./list-limit.ts";
import type { ObjectMeta } from "./meta.ts";
import { checkOptions, STATUS_PREFIX } from "./options.ts";
import type { Schema } from "./schema.ts";
import type { Settings } from "./settings.ts";

const ANY_READY: Selector = { gameServerState: "Ready" };

export const ALLOCATION_SCHEMA: Schema = objectSchema({
  description: "A request for one game server. It is answered and not stored.",
  spec: AllocationSpecSchema,
});

const schemas = new WeakMap<Settings, Schema>();

function schemaFor(settings: Settings): Schema {
  let schema = schemas.get(settings);
  if (!schema) schemas.set(settings, (schema = withListLimit(ALLOCATION_SCHEMA, settings.listItemsMax)));
  return schema;
}

/** The request with its defaults and its `selectors` filled in. Throws a 422 that lists every cause. */
export function admitAllocation(given: object, namespace: string, settings: Settings): GameServerAllocation {
  const { value, causes } = conform(schemaFor(settings), given);
  const { metadata = {}, spec } = value as { metadata?: Partial<ObjectMeta>; spec: AllocationSpec };
  if (causes.length === 0) causes.push(...checkAllocation(spec, settings), ...checkPlacement(metadata));
  if (causes.length > 0) throw invalid(Allocations, String(metadata.name ?? ""), causes);
  const selectors = spec.selectors?.length
    ? spec.selectors
    : [...(spec.preferred ?? []), spec.required ?? ANY_READY];
  return { ...typeOf(Allocations), metadata: { ...metadata, namespace }, spec: { ...spec, selectors } };
}

/** Passing over a misplaced option would silently take away the protection that it asks for. */
function* checkPlacement({ annotations }: Partial<ObjectMeta>): Iterable<Cause> {
  for (const key of Object.keys(isRecord(annotations) ? annotations : {})) {
    if (key in REQUEST_OPTIONS && key.includes("/")) {
      yield forbidden(`metadata.annotations.${key}`, "this belongs under spec.metadata.annotations");
    }
  }
}

/** Gets a spec that fits the schema. */
export function* checkAllocation(spec: AllocationSpec, settings: Settings): Iterable<Cause> {
  if (spec.required) yield* checkOneSelector(spec.required, "spec.required", settings);
  for (const list of ["preferred", "selectors"] as const) {
    for (const [i, selector] of (spec[list] ?? []).entries()) {
      yield* checkOneSelector(selector, `spec.${list}[${i}]`, settings);
    }
  }
  yield* checkGated(spec, ["priorities", "counters", "lists"], "spec", settings);
  for (const [name, { action, amount }] of Object.entries(spec.counters ?? {})) {
    if ((action === undefined) === (amount === undefined)) continue;
    yield required(
      `spec.counters[${name}].${action ? "amount" : "action"}`,
      "give both action and amount, or neither",
    );
  }
  yield* checkSelector(
    spec.multiClusterSetting?.policySelector ?? {},
    "spec.multiClusterSetting.policySelector",
  );
  yield* checkMetadata(spec.metadata, "spec.metadata");
  yield* checkOptions(REQUEST_OPTIONS, spec.metadata?.annotations, "spec.metadata.annotations");
  for (const key in spec.metadata?.annotations) {
    if (key.startsWith(STATUS_PREFIX))
      yield forbidden(`spec.metadata.annotations.${key}`, "only Regatta sets this");
  }
}

function* checkOneSelector(selector: Selector, path: string, settings: Settings): Iterable<Cause> {
  yield* checkSelector(selector, path);
  yield* checkGated(selector, ["counters", "lists"], path, settings);
  for (const [name, counter] of Object.entries(selector.counters ?? {})) {
    yield* checkBounds(counter, "minCount", "maxCount", `${path}.counters[${name}]`);
  }
  for (const group of ["counters", "lists"] as const) {
    for (const [name, bounds] of Object.entries(selector[group] ?? {})) {
      yield* checkBounds(bounds, "minAvailable", "maxAvailable", `${path}.${group}[${name}]`);
    }
  }
}

function* checkBounds<K extends string>(
  bounds: Partial<Record<K, number | bigint>>,
  min: K,
  max: K,
  path: string,
) {
  const highest = bounds[max] ?? 0;
  if (highest !== 0 && highest < (bounds[min] ?? 0)) {
    yield invalidValue(`${path}.${max}`, highest, `must be 0, for no limit, or at least ${min}`);
  }
}

function* checkGated<T>(holder: T, fields: (keyof T & string)[], path: string, { gates }: Settings) {
  if (gates.CountsAndLists) return;
  for (const field of fields) {
    if (holder[field] && !sameJson(holder[field], {}) && !sameJson(holder[field], [])) {
      yield gateIsOff(`${path}.${field}`, "CountsAndLists");
    }
  }
}
