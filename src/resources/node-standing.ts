import type { Node } from "./core.ts";
import { Label } from "./names.ts";

/** Keeps new servers off a node that compaction is emptying. */
export const COMPACTION_TAINT = "regatta/compacting";

/** What the cluster autoscaler and Karpenter put on a node that they have decided to remove. */
const REMOVAL_TAINTS = new Set([
  "ToBeDeletedByClusterAutoscaler",
  "karpenter.sh/disrupted",
  "karpenter.sh/disruption",
]);

/**
 * - `draining`: idle servers are replaced elsewhere, and allocation takes them last.
 * - `compacting`: the same, by Regatta's own choice.
 * - `closed`: draining with nowhere else to go, so its matches finish and no more start.
 */
export type Standing = "open" | "compacting" | "draining" | "closed";

export function standingOf(node: Node | undefined): Standing {
  const { unschedulable, taints = [] } = node?.spec ?? {};
  if (unschedulable || taints.some(({ key }) => REMOVAL_TAINTS.has(key))) {
    return node?.metadata.labels?.[Label.onlyNode] === "true" ? "closed" : "draining";
  }
  return taints.some(({ key }) => key === COMPACTION_TAINT) ? "compacting" : "open";
}

export function isDrained(node: Node | undefined): boolean {
  const standing = standingOf(node);
  return standing === "draining" || standing === "closed";
}
