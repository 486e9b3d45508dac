// Kubernetes' rules for the syntax of labels and annotations, and for selecting by label.
import { own } from "../support/json.ts";
import type { Cause } from "./api-error.ts";
import { invalidValue, tooLong } from "./causes.ts";
import type { StringMap } from "./meta.ts";

const NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;
const SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const NAME_RULE =
  "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character";
export const LABEL_LENGTH_MAX = 63;
export const ANNOTATIONS_BYTES_MAX = 256 * 1024;

export function isSubdomain(text: string): boolean {
  return text.length <= 253 && SUBDOMAIN.test(text);
}

/** What is wrong with a label or annotation key, if anything. */
export function keyFault(key: string): string | undefined {
  const slash = key.indexOf("/");
  const name = key.slice(slash + 1);
  if (slash >= 0 && !isSubdomain(key.slice(0, slash)))
    return "prefix part must be a lowercase RFC 1123 subdomain";
  if (name.length > LABEL_LENGTH_MAX) return `name part must be no more than ${LABEL_LENGTH_MAX} characters`;
  return NAME.test(name) ? undefined : `name part ${NAME_RULE}`;
}

export function labelValueFault(value: string): string | undefined {
  if (value.length > LABEL_LENGTH_MAX) return `must be no more than ${LABEL_LENGTH_MAX} characters`;
  return value === "" || NAME.test(value)
    ? undefined
    : `a valid label must be an empty string or ${NAME_RULE.slice(5)}`;
}

export function* checkLabels(labels: StringMap | undefined, path: string): Iterable<Cause> {
  for (const [key, value] of Object.entries(labels ?? {})) {
    const badKey = keyFault(key);
    if (badKey) yield invalidValue(path, key, badKey);
    const badValue = labelValueFault(value);
    if (badValue) yield invalidValue(path, value, badValue);
  }
}

export function* checkAnnotations(annotations: StringMap | undefined, path: string): Iterable<Cause> {
  let bytes = 0;
  for (const [key, value] of Object.entries(annotations ?? {})) {
    const badKey = keyFault(key.toLowerCase());
    if (badKey) yield invalidValue(path, key, badKey);
    bytes += key.length + Buffer.byteLength(value);
  }
  if (bytes > ANNOTATIONS_BYTES_MAX) yield tooLong(path, ANNOTATIONS_BYTES_MAX);
}

export function* checkMetadata(
  metadata: { labels?: StringMap; annotations?: StringMap } | null | undefined,
  path: string,
): Iterable<Cause> {
  yield* checkLabels(metadata?.labels, `${path}.labels`);
  yield* checkAnnotations(metadata?.annotations, `${path}.annotations`);
}

export const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist"] as const;

export interface Requirement {
  key: string;
  operator: (typeof OPERATORS)[number];
  values?: string[];
}

export interface LabelSelector {
  matchLabels?: StringMap;
  matchExpressions?: Requirement[];
}

export function meets(labels: StringMap | undefined, { key, operator, values = [] }: Requirement): boolean {
  const value = own(labels, key);
  switch (operator) {
    case "In":
      return value !== undefined && values.includes(value);
    case "NotIn":
      return value === undefined || !values.includes(value);
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
  }
}

export function matchesLabels(
  { matchLabels, matchExpressions }: LabelSelector,
  labels: StringMap | undefined,
) {
  for (const key in matchLabels) if (labels?.[key] !== matchLabels[key]) return false;
  return matchExpressions?.every((requirement) => meets(labels, requirement)) ?? true;
}

export function* checkSelector(selector: LabelSelector, path: string): Iterable<Cause> {
  yield* checkLabels(selector.matchLabels, `${path}.matchLabels`);
  for (const [i, { key, operator, values = [] }] of (selector.matchExpressions ?? []).entries()) {
    const at = `${path}.matchExpressions[${i}]`;
    const badKey = keyFault(key);
    if (badKey) yield invalidValue(`${at}.key`, key, badKey);
    const needsValues = operator === "In" || operator === "NotIn";
    if (needsValues !== values.length > 0) {
      yield invalidValue(`${at}.values`, values, `must ${needsValues ? "not " : ""}be empty for ${operator}`);
    }
    for (const value of values) {
      const badValue = labelValueFault(value);
      if (badValue) yield invalidValue(`${at}.values`, value, badValue);
    }
  }
}
