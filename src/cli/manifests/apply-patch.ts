// What `apply` sends. It keeps kubectl's record of the last manifest, so that the two can take turns.
import type { KubeObject, ObjectMeta } from "../../resources/meta.ts";
import { isRecord, own, parseJson, stringifyJson } from "../../support/json.ts";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** The manifest without what a server fills in, so that an export can be applied anywhere. */
export function intendedObject(object: object, metadata: Partial<ObjectMeta>): object {
  const { name, generateName, namespace, labels, finalizers, ownerReferences } = metadata;
  const { [LAST_APPLIED]: _, ...annotations } = metadata.annotations ?? {};
  const kept = { name, generateName, namespace, labels, annotations, finalizers, ownerReferences };
  const intended = { ...object, metadata: kept, status: undefined };
  return {
    ...intended,
    metadata: { ...kept, annotations: { ...annotations, [LAST_APPLIED]: stringifyJson(intended) } },
  };
}

/** Sets what the manifest gives, removes what the last one gave and this one drops, and leaves the rest. */
export function applyPatch(intended: object, live: KubeObject): unknown {
  return withRemovals(intended, parseJson(live.metadata.annotations?.[LAST_APPLIED] || "{}"));
}

function withRemovals(intended: unknown, last: unknown, key = ""): unknown {
  if (!isRecord(last)) return intended === undefined && last !== undefined ? null : intended;
  // Controllers and games add labels of their own, which must outlive the manifest's last one.
  if (intended === undefined)
    return key === "labels" || key === "annotations" ? withRemovals({}, last) : null;
  if (!isRecord(intended)) return intended;
  const keys = new Set([...Object.keys(intended), ...Object.keys(last)]);
  return Object.fromEntries(
    [...keys].map((name) => [name, withRemovals(own(intended, name), own(last, name), name)]),
  );
}
