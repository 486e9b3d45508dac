import { isDeleting, type KubeObject, type ObjectMeta } from "../resources/meta.ts";
import { POLICY_FINALIZERS } from "./store/deletion.ts";

/** An owner of a kind that is not stored here cannot be seen to go, so it keeps its dependents. */
export type Owner = KubeObject | "gone" | "unknowable";

export type Collection =
  | { kind: "delete"; propagationPolicy?: "Foreground" }
  | { kind: "amend"; metadata: Pick<ObjectMeta, "finalizers" | "ownerReferences"> };

/** The policy under which a deleted object is waiting for its dependents to be dealt with. */
export function pendingPolicy(object: KubeObject): keyof typeof POLICY_FINALIZERS | undefined {
  if (!isDeleting(object)) return undefined;
  const { finalizers = [] } = object.metadata;
  if (finalizers.includes(POLICY_FINALIZERS.Orphan)) return "Orphan";
  return finalizers.includes(POLICY_FINALIZERS.Foreground) ? "Foreground" : undefined;
}

/** The next step for one object. `owners` follows the order of its references. */
export function planCollection(
  object: KubeObject,
  owners: Owner[],
  dependents: () => Iterable<KubeObject>,
): Collection | undefined {
  return asDependent(object, owners, dependents) ?? asOwner(object, dependents());
}

function asDependent(
  object: KubeObject,
  owners: Owner[],
  dependents: () => Iterable<KubeObject>,
): Collection | undefined {
  const { ownerReferences = [] } = object.metadata;
  const fates = owners.map((owner) => (typeof owner === "string" ? owner : pendingPolicy(owner)));
  const keepOnly = (isKept: (fate: (typeof fates)[number]) => boolean): Collection => ({
    kind: "amend",
    metadata: { ownerReferences: ownerReferences.filter((_, i) => isKept(fates[i])) },
  });
  const stays = (fate: (typeof fates)[number]) => fate === undefined || fate === "unknowable";

  // An object that is orphaned outlives its other owners too, if those are already on their way out.
  if (fates.includes("Orphan")) return keepOnly(stays);
  if (isDeleting(object) || fates.every(stays)) return undefined;
  if (fates.some(stays)) return keepOnly(stays);
  // If one of its own dependents is already waiting, ownership may run in a circle, and waiting would never end.
  const below = fates.includes("Foreground") ? [...dependents()] : [];
  const mustWait = below.length > 0 && !below.some(pendingPolicy);
  return { kind: "delete", propagationPolicy: mustWait ? "Foreground" : undefined };
}

function asOwner(object: KubeObject, dependents: Iterable<KubeObject>): Collection | undefined {
  const policy = pendingPolicy(object);
  if (!policy) return undefined;
  const { uid, finalizers } = object.metadata;
  for (const { metadata } of dependents) {
    const blocks = metadata.ownerReferences?.some((owner) => owner.uid === uid && owner.blockOwnerDeletion);
    if (metadata.uid !== uid && (blocks || policy === "Orphan")) return undefined;
  }
  const others = finalizers?.filter((name) => name !== POLICY_FINALIZERS[policy]);
  return { kind: "amend", metadata: { finalizers: others } };
}
