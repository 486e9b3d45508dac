// A term is something that a server has and a selector may ask for: its namespace, a label, or a list's value.
import type { Selector } from "../../resources/allocation.ts";
import type { GameServer } from "../../resources/gameserver.ts";

const labelTerm = (namespace: string, key: string, value: string) => `${namespace} ${key}=${value}`;
const keyTerm = (namespace: string, key: string) => `${namespace} ${key}`;
const valueTerm = (namespace: string, list: string, value: string) => `${namespace} [${list}]${value}`;

export function termsOfServer({ metadata: { namespace = "", labels }, status }: GameServer): string[] {
  const terms = [namespace];
  for (const [key, value] of Object.entries(labels ?? {}))
    terms.push(labelTerm(namespace, key, value), keyTerm(namespace, key));
  for (const [name, { values }] of Object.entries(status.lists ?? {})) {
    for (const value of values) terms.push(valueTerm(namespace, name, value));
  }
  return terms;
}

/** Each group holds terms of which every match has at least one. */
export function termsOfSelector(namespace: string, selector: Selector): string[][] {
  const { matchLabels = {}, matchExpressions = [], lists = {} } = selector;
  const groups = [
    [namespace],
    ...Object.entries(matchLabels).map(([key, value]) => [labelTerm(namespace, key, value)]),
  ];
  for (const { key, operator, values = [] } of matchExpressions) {
    if (operator === "In") groups.push([...new Set(values)].map((value) => labelTerm(namespace, key, value)));
    if (operator === "Exists") groups.push([keyTerm(namespace, key)]);
  }
  for (const [name, { containsValue }] of Object.entries(lists)) {
    if (containsValue) groups.push([valueTerm(namespace, name, containsValue)]);
  }
  return groups;
}
