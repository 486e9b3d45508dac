// Kubernetes' strategic merge patch: a merge patch in which some lists are merged by a key, with `$` directives.
import { isRecord, own } from "../../support/json.ts";
import { badRequest } from "../../resources/refusals.ts";

/** The merged lists of the core kinds served here, with the field that identifies an item. Others are replaced. */
const MERGE_KEYS: Readonly<Record<string, string>> = {
  finalizers: "",
  ownerReferences: "uid",
  conditions: "type",
  addresses: "type",
  podIPs: "ip",
  containers: "name",
  initContainers: "name",
  env: "name",
  volumes: "name",
  ports: "containerPort",
};
const DELETE_FROM = "$deleteFromPrimitiveList/";
const SET_ORDER = "$setElementOrder/";

/** Gives `undefined` for a value that the patch deletes. */
export function strategicPatch(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const { $patch: directive, $retainKeys: retained, ...changes } = patch;
  if (directive === "delete") return undefined;
  if (directive !== undefined && directive !== "replace")
    throw badRequest("$patch must be replace or delete");
  const members = new Map(Object.entries(isRecord(target) && !directive ? target : {}));

  for (const [field, change] of Object.entries(changes)) {
    if (field.startsWith(DELETE_FROM) || field.startsWith(SET_ORDER)) continue;
    const key = own(MERGE_KEYS, field);
    const merged =
      key !== undefined && Array.isArray(change)
        ? mergeList(listOf(members.get(field)), change, key)
        : strategicPatch(members.get(field), change);
    if (merged === null || merged === undefined) members.delete(field);
    else members.set(field, merged);
  }
  const kept = Array.isArray(retained) && new Set(retained);
  for (const [field, value] of members) {
    if (kept && !kept.has(field)) members.delete(field);
    else if (Array.isArray(value)) members.set(field, withListDirectives(value, field, changes));
  }
  return Object.fromEntries(members);
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const identity = (item: unknown, key = "") => (key && isRecord(item) ? own(item, key) : item);

function mergeList(target: unknown[], patch: unknown[], key: string): unknown[] {
  const isReplace = (item: unknown) =>
    isRecord(item) && item.$patch === "replace" && own(item, key) === undefined;
  const merged = patch.some(isReplace) ? [] : [...target];
  const places = new Map(merged.map((item, i) => [identity(item, key), i]));
  for (const item of patch) {
    if (isReplace(item)) continue;
    const id = identity(item, key);
    if (id === undefined) throw badRequest(`an item of a merged list has no "${key}"`);
    const place = places.get(id) ?? merged.length;
    places.set(id, place);
    merged[place] = strategicPatch(merged[place], item);
  }
  return merged.filter((item) => item !== undefined);
}

/** Items that the order does not name go last. */
function withListDirectives(items: unknown[], field: string, changes: Record<string, unknown>): unknown[] {
  const key = own(MERGE_KEYS, field);
  const deleted = new Set(listOf(own(changes, DELETE_FROM + field)));
  const ranks = new Map(listOf(own(changes, SET_ORDER + field)).map((item, i) => [identity(item, key), i]));
  const rank = (item: unknown) => ranks.get(identity(item, key)) ?? Number.MAX_SAFE_INTEGER;
  return items.filter((item) => !deleted.has(item)).sort((a, b) => rank(a) - rank(b));
}
