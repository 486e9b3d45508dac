import { fieldReader } from "../local/store/field-path.ts";
import { rulesFor } from "../resources/admission.ts";
import type { Event } from "../resources/core.ts";
import { Events, GameServers, type Kind, Namespaces, Nodes, Pods } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/meta.ts";
import { AGE_COLUMN, type Column } from "../resources/rules.ts";
import { formatAge } from "../support/duration.ts";
import { compare } from "../support/int64.ts";
import { stringifyJson } from "../support/json.ts";

const text = (name: string, jsonPath: string): Column => ({ name, type: "string", jsonPath });
const NAME = text("Name", ".metadata.name");

const EVENT_COLUMNS: Column[] = [
  { name: "Last seen", type: "date", jsonPath: ".lastTimestamp" },
  text("Type", ".type"),
  text("Reason", ".reason"),
  text("Object", ".involvedObject.name"),
  text("Message", ".message"),
];

const CORE_COLUMNS = new Map<Kind, Column[]>([
  [Pods, [NAME, text("Status", ".status.phase"), text("Node", ".spec.nodeName"), AGE_COLUMN]],
  [
    Nodes,
    [
      NAME,
      text("Address", ".status.addresses[0].address"),
      text("Cordoned", ".spec.unschedulable"),
      AGE_COLUMN,
    ],
  ],
  [Namespaces, [NAME, text("Status", ".status.phase"), AGE_COLUMN]],
  [Events, EVENT_COLUMNS],
]);

const WIDE_COLUMNS = new Map<Kind, Column[]>([
  [GameServers, [text("Counters", ".status.counters"), text("Lists", ".status.lists")]],
]);

/** Regatta's kinds have the columns that their CRDs give to kubectl. */
export function columnsOf(kind: Kind, { wide = false, allNamespaces = false } = {}): Column[] {
  return [
    ...(allNamespaces && kind.namespaced ? [text("Namespace", ".metadata.namespace")] : []),
    ...(CORE_COLUMNS.get(kind) ?? [NAME, ...(rulesFor(kind)?.columns ?? [])]),
    ...(wide ? [...(WIDE_COLUMNS.get(kind) ?? []), text("Labels", ".metadata.labels")] : []),
  ];
}

export const headerOf = (columns: readonly Column[]) => columns.map(({ name }) => name.toUpperCase());

export function rowOf(columns: readonly Column[], object: KubeObject, now: number): string[] {
  return columns.map(({ type, jsonPath }) => {
    const value = fieldReader(jsonPath)(object);
    if (value === undefined || value === null || value === "") return "-";
    return type === "date" ? formatAge(now - Date.parse(cellOf(value))) : cellOf(value);
  });
}

function cellOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return stringifyJson(value);
  const pairs = Object.entries(value).map(
    ([key, member]) => `${key}=${typeof member === "string" ? member : stringifyJson(member)}`,
  );
  return pairs.join(",") || "-";
}

/** Lists come by name, which suits everything but events. */
export function inReadingOrder(kind: Kind, objects: KubeObject[]): KubeObject[] {
  if (kind !== Events) return objects;
  const timeOf = (event: KubeObject) => (event as Event).lastTimestamp ?? event.metadata.creationTimestamp;
  const versionOf = ({ metadata }: KubeObject) => Number(metadata.resourceVersion);
  return objects.toSorted((a, b) => compare(timeOf(a), timeOf(b)) || versionOf(a) - versionOf(b));
}
