// Kubernetes' query syntax for label and field selectors.
import type { Scope } from "./store.ts";
import { keyFault, labelValueFault, meets, type Requirement } from "../resources/labels.ts";
import type { KubeObject } from "../resources/meta.ts";
import { fieldReader } from "../support/field-path.ts";
import { badRequest } from "../resources/refusals.ts";

export type Matcher = (object: KubeObject) => boolean;

/** A comma that is not inside a list of values. */
const BETWEEN_TERMS = /,(?![^()]*\))/;
const PRESENCE = /^(!?)\s*([^\s!=()]+)$/;
const EQUALITY = /^([^\s!=()]+)\s*(!=|==?)\s*([^\s=]*)$/;
const MEMBERSHIP = /^([^\s!=()]+)\s+(in|notin)\s*\(([^()]*)\)$/;

function termsOf(selector = ""): string[] {
  return selector.trim() === "" ? [] : selector.split(BETWEEN_TERMS).map((term) => term.trim());
}

function parseRequirement(term: string): Requirement | undefined {
  const [, not, present] = PRESENCE.exec(term) ?? [];
  if (present) return { key: present, operator: not ? "DoesNotExist" : "Exists" };
  const [, key, operator, listed = ""] = EQUALITY.exec(term) ?? MEMBERSHIP.exec(term) ?? [];
  if (!key) return undefined;
  const values = listed.split(",").map((value) => value.trim());
  return { key, operator: operator === "!=" || operator === "notin" ? "NotIn" : "In", values };
}

function checkedRequirement(term: string): Requirement {
  const refuse = (why: string) => badRequest(`unable to parse requirement "${term}": ${why}`);
  const requirement = parseRequirement(term);
  if (!requirement)
    throw refuse("expected key, !key, key=value, key!=value, key in (a,b) or key notin (a,b)");
  const fault = keyFault(requirement.key) ?? requirement.values?.map(labelValueFault).find(Boolean);
  if (fault) throw refuse(fault);
  return requirement;
}

/** Throws a 400 for a selector that is malformed. */
export function parseLabelSelector(selector?: string): Requirement[] {
  return termsOf(selector).map(checkedRequirement);
}

function labelMatcher(requirement: Requirement): Matcher {
  return ({ metadata }) => meets(metadata.labels, requirement);
}

function fieldMatcher(term: string, selectable: readonly string[]): Matcher {
  const [, field, operator, wanted] = EQUALITY.exec(term) ?? [];
  if (!field) throw badRequest(`invalid field selector "${term}": expected field=value or field!=value`);
  if (!selectable.includes(field)) {
    throw badRequest(`field label not supported: ${field} (supported: ${selectable.join(", ")})`);
  }
  const read = fieldReader(field) as (object: unknown) => string | boolean | undefined;
  return (object) => (String(read(object) ?? "") === wanted) !== (operator === "!=");
}

/** Throws a 400 for a selector that is malformed or names a field that cannot be selected on. */
export function matcherFor(scope: Scope, selectableFields: readonly string[] = []): Matcher {
  const { namespace, labelSelector, fieldSelector } = scope;
  const selectable = ["metadata.name", "metadata.namespace", ...selectableFields];
  const matchers = [
    ...termsOf(fieldSelector).map((term) => fieldMatcher(term, selectable)),
    ...parseLabelSelector(labelSelector).map(labelMatcher),
  ];
  return (object) =>
    (!namespace || object.metadata.namespace === namespace) && matchers.every((matches) => matches(object));
}
