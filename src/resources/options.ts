// What Regatta adds to Agones' resources is set through annotations under `regatta/`.
import { parseDuration } from "../support/duration.ts";
import { own } from "../support/json.ts";
import { didYouMean } from "../support/suggest.ts";
import type { Cause } from "./api-error.ts";
import { forbidden, invalidValue } from "./causes.ts";
import type { StringMap } from "./meta.ts";

export const OPTION_PREFIX = "regatta/";
/** Of the annotations that Regatta itself writes. */
export const STATUS_PREFIX = "status.regatta/";

export interface Option<V> {
  /** Undefined for a bad value. */
  parse(text: string): V | undefined;
  /** Completes "must be …". */
  expected: string;
  description: string;
}

/** By annotation key. */
export type Options = Readonly<Record<string, Option<unknown>>>;

export function durationOption(description: string, max = "8760h"): Option<number> {
  const maxMs = parseDuration(max) ?? 0;
  const parse = (text: string) => {
    const ms = parseDuration(text);
    return ms !== undefined && ms <= maxMs ? ms : undefined;
  };
  return { parse, expected: `a duration such as 30s, of at most ${max}`, description };
}

export function optionOf<K extends string, Known extends Record<K, Option<unknown>>>(
  known: Known,
  key: K,
  annotations: StringMap | undefined,
) {
  const text = annotations?.[key];
  return (text === undefined ? undefined : known[key].parse(text)) as ReturnType<Known[K]["parse"]>;
}

export function* checkOptions(
  known: Options,
  annotations: StringMap | undefined,
  path: string,
): Iterable<Cause> {
  for (const [key, text] of Object.entries(annotations ?? {})) {
    if (!key.startsWith(OPTION_PREFIX)) continue;
    const option = own(known, key);
    if (!option) {
      const keys = Object.keys(known);
      const hint = didYouMean(key, keys) || (keys.length > 0 ? ` (known here: ${keys.join(", ")})` : "");
      yield forbidden(`${path}.${key}`, `not a Regatta setting of this kind${hint}`);
    } else if (option.parse(text) === undefined) {
      yield invalidValue(`${path}.${key}`, text, `must be ${option.expected}`);
    }
  }
}
