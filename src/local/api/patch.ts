import { rulesFor } from "../../resources/admission.ts";
import type { Kind } from "../../resources/kinds.ts";
import { mergePatch } from "../../support/merge-patch.ts";
import { unsupportedMedia } from "../../resources/refusals.ts";
import { jsonPatch } from "./json-patch.ts";
import { strategicPatch } from "./strategic-patch.ts";

export const MERGE_PATCH = "application/merge-patch+json";
export const JSON_PATCH = "application/json-patch+json";
const STRATEGIC_PATCH = "application/strategic-merge-patch+json";

/** Leaves `target` unchanged. */
export type Patcher = (target: unknown, patch: unknown) => unknown;

export function patcherFor(contentType: string, kind: Kind): Patcher {
  if (contentType === MERGE_PATCH) return mergePatch;
  if (contentType === JSON_PATCH) return jsonPatch;
  // Kubernetes refuses these for custom resources, and what works here must work there.
  if (contentType === STRATEGIC_PATCH && !rulesFor(kind)) return strategicPatch;
  throw unsupportedMedia(
    contentType.startsWith("application/apply-patch")
      ? "a single machine has no server-side apply; apply without --server-side"
      : `a patch to ${kind.plural} must be ${MERGE_PATCH} or ${JSON_PATCH} (kubectl: --type merge or --type json)`,
  );
}
