import { closest, distance } from "fastest-levenshtein";

/** ` (did you mean "x"?)` when one of `known` is close enough to be what was meant, else nothing. */
export function didYouMean(given: string, known: readonly string[]): string {
  if (known.length === 0 || given.length > 253) return "";
  const nearest = closest(given, known);
  return distance(given.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, nearest.length / 3)
    ? ` (did you mean "${nearest}"?)`
    : "";
}
