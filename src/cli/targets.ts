// Kinds and names as people type them: `fleet guess`, `fleet/guess`, `gs a b`, `fleets,gs`.
import { ALL_RULES } from "../resources/admission.ts";
import { Events, groupOf, type Kind, Namespaces, Nodes, Pods } from "../resources/kinds.ts";
import { didYouMean } from "../support/suggest.ts";
import { usageError } from "./exit.ts";

export const KNOWN_KINDS: readonly Kind[] = [
  ...ALL_RULES.map(({ kind }) => kind),
  Pods,
  Nodes,
  Namespaces,
  Events,
];

export interface Target {
  kind: Kind;
  /** Absent for every object of the kind. */
  name?: string;
}

function spellings(kind: Kind): string[] {
  const nouns = [kind.plural, kind.kind.toLowerCase()];
  const qualified = groupOf(kind) ? nouns.map((noun) => `${noun}.${groupOf(kind)}`) : [];
  return [...nouns, ...kind.shortNames, ...qualified];
}

export function kindNamed(word: string): Kind {
  const kind = KNOWN_KINDS.find((known) => spellings(known).includes(word.toLowerCase()));
  if (kind) return kind;
  const plurals = KNOWN_KINDS.map(({ plural }) => plural).join(", ");
  const hint = didYouMean(word, KNOWN_KINDS.flatMap(spellings));
  throw usageError(`unknown kind "${word}"${hint}; the kinds are ${plurals}`);
}

export function parseTargets(words: readonly string[]): Target[] {
  const [first = "", ...names] = words;
  if (words.some((word) => word.includes("/"))) return words.map(parseSlashed);
  const kinds = first.split(",").map(kindNamed);
  return kinds.flatMap((kind) => (names.length > 0 ? names.map((name) => ({ kind, name })) : [{ kind }]));
}

function parseSlashed(word: string): Target {
  const [, kind, name] = /^([^/]+)\/([^/]+)$/.exec(word) ?? [];
  if (!kind) throw usageError(`write each as KIND/NAME, or one KIND and then names; "${word}" is neither`);
  return { kind: kindNamed(kind), name };
}

/** For a command that works on one object, of the first of `kinds` unless the user names another. */
export function parseOneTarget(
  words: readonly string[],
  kinds: readonly [Kind, ...Kind[]],
): Required<Target> {
  const isBareName = words.length === 1 && !words[0]?.includes("/");
  const [target, ...more] = isBareName ? [{ kind: kinds[0], name: words[0] }] : parseTargets(words);
  if (target?.name && more.length === 0 && kinds.includes(target.kind))
    return { ...target, name: target.name };
  throw usageError(`name one ${kinds.map(({ kind }) => kind).join(" or ")}`);
}

/** `fleet/guess`, which every command takes back as an argument. */
export function labelOf({ kind }: { kind: string }, name: string): string {
  return `${kind.toLowerCase()}/${name}`;
}
