import { columnsOf, type ShownColumn, textColumn } from "../resources/columns.ts";
import type { Event } from "../resources/core.ts";
import { Events, GameServers, type Kind, Pods } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/meta.ts";
import { formatAge } from "../support/duration.ts";
import { compare } from "../support/int64.ts";
import { stringifyJson } from "../support/json.ts";

const WIDE_COLUMNS = new Map<Kind, ShownColumn[]>([
  [GameServers, [textColumn("Counters", ".status.counters"), textColumn("Lists", ".status.lists")]],
  [Pods, [textColumn("Node", ".spec.nodeName")]],
]);

export function shownColumns(kind: Kind, { wide = false, allNamespaces = false } = {}): ShownColumn[] {
  return [
    ...(allNamespaces && kind.namespaced ? [textColumn("Namespace", ".metadata.namespace")] : []),
    ...columnsOf(kind),
    ...(wide ? [...(WIDE_COLUMNS.get(kind) ?? []), textColumn("Labels", ".metadata.labels")] : []),
  ];
}

export const headerOf = (columns: readonly ShownColumn[]) => columns.map(({ name }) => name.toUpperCase());

export function rowOf(columns: readonly ShownColumn[], object: KubeObject, now: number): string[] {
  return columns.map((column) => {
    const value = column.read(object);
    if (value === undefined || value === null || value === "") return "-";
    return column.type === "date" ? formatAge(now - Date.parse(cellOf(value))) : cellOf(value);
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
