import { isRecord, sameJson } from "../support/json.ts";
import type { GameServerTemplate } from "./fleet.ts";
import { parseQuantity } from "./quantity.ts";

/** Maps whose keys mean something even with an empty value. */
const KEYED_BY_USER = new Set(["labels", "annotations", "matchLabels", "nodeSelector", "counters", "lists"]);
const QUANTITY_MAPS = new Set(["limits", "requests", "overhead"]);
/** An empty one of these means the opposite of an absent one. */
const MEANINGFUL_WHEN_EMPTY = new Set(["labelSelector", "namespaceSelector", "emptyDir"]);
/** Zero values that Go clients leave out when they write back what they read. */
const OMITTED_WHEN_ZERO = new Set([
  "disabled",
  "initialDelaySeconds",
  "periodSeconds",
  "initialCapacity",
  "readOnly",
  "hostNetwork",
  "hostPID",
  "hostIPC",
  "stdin",
  "stdinOnce",
  "tty",
]);

function isUnset(key: string, value: unknown): boolean {
  if (value === undefined || value === null || value === "") return true;
  if (typeof value !== "object") return !value && OMITTED_WHEN_ZERO.has(key);
  return Object.keys(value).length === 0 && !MEANINGFUL_WHEN_EMPTY.has(key);
}

function canonical(value: unknown, parent = ""): unknown {
  if (Array.isArray(value)) return value.map((item) => canonical(item));
  if (!isRecord(value)) return value;
  const members = Object.entries(value).map(([key, member]): [string, unknown] => {
    const isQuantity = QUANTITY_MAPS.has(parent) || key === "sizeLimit";
    return [key, isQuantity ? parseQuantity(member as string) : canonical(member, key)];
  });
  return Object.fromEntries(
    KEYED_BY_USER.has(parent) ? members : members.filter((member) => !isUnset(...member)),
  );
}

const canonicalForms = new WeakMap<GameServerTemplate, unknown>();

function canonicalForm(template: GameServerTemplate): unknown {
  if (!canonicalForms.has(template)) {
    // The CRD's default for `immutableReplicas` is no part of our model.
    const spec = { ...template.spec, immutableReplicas: undefined };
    canonicalForms.set(template, canonical({ ...template, spec }));
  }
  return canonicalForms.get(template);
}

/** Equal in meaning: `1000m` is `1`, and empty is unset. Anything else would start rollouts that change nothing. */
export function sameTemplate(a: GameServerTemplate, b: GameServerTemplate): boolean {
  return a === b || sameJson(canonicalForm(a), canonicalForm(b));
}
