import { isRecord, own, sameJson } from "../support/json.ts";

/** The JSON merge patch that turns `before` into `after`, or undefined if they are the same. */
export function mergeDiff(before: unknown, after: unknown): unknown {
  if (sameJson(before ?? null, after ?? null)) return undefined;
  if (!isRecord(before) || !isRecord(after)) return after ?? null;
  const changes = Object.keys({ ...before, ...after })
    .map((key) => [key, mergeDiff(own(before, key), own(after, key))])
    .filter(([, change]) => change !== undefined);
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
