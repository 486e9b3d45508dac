import { isRecord, own } from "./json.ts";

/** RFC 7386. What the patch does not reach is shared with `target`, which is left unchanged. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const base = isRecord(target) ? target : {};
  const members = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) members.delete(key);
    else if (value !== undefined) members.set(key, mergePatch(own(base, key), value));
  }
  return Object.fromEntries(members);
}
