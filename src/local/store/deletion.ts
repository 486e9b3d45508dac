import type { DeleteOptions } from "../../control/store.ts";
import { conflict } from "../../resources/api-error.ts";
import type { Pod } from "../../resources/core.ts";
import { type Kind, Namespaces, Pods } from "../../resources/kinds.ts";
import { isDeleting, type KubeObject } from "../../resources/meta.ts";
import { timestamp } from "../../support/clock.ts";

/** Each holds an owner back until the garbage collector has dealt with its dependents. */
export const POLICY_FINALIZERS = { Foreground: "foregroundDeletion", Orphan: "orphan" } as const;

const DEFAULT_GRACE_SECONDS = 30;
/** Keeps a deadline within the dates that can be written down. */
const GRACE_SECONDS_MAX = 2 ** 31 - 1;

export function checkPreconditions(
  kind: Kind,
  { metadata }: KubeObject,
  { uid, resourceVersion }: DeleteOptions["preconditions"] = {},
): void {
  const check = (field: string, wanted: string | undefined, found: string) => {
    if (wanted === undefined || wanted === found) return;
    const why = `Precondition failed: ${field} in precondition: ${wanted}, ${field} in object meta: ${found}`;
    throw conflict(kind, metadata.name, why);
  };
  check("UID", uid, metadata.uid);
  check("ResourceVersion", resourceVersion, metadata.resourceVersion);
}

export function hasFinished({ status }: Pod): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

/** Whether nothing on the object itself holds back its removal any longer. */
export function isReleased(object: KubeObject): boolean {
  const { finalizers, deletionGracePeriodSeconds } = object.metadata;
  return isDeleting(object) && !finalizers?.length && !deletionGracePeriodSeconds;
}

/** A repeated delete can shorten the grace period, and never lengthens it. */
export function markedForDeletion(kind: Kind, object: KubeObject, options: DeleteOptions, now: number) {
  const { deletionTimestamp, deletionGracePeriodSeconds = 0, generation = 0 } = object.metadata;
  const asked = kind === Pods ? graceSecondsOf(object as Pod, options) : 0;
  const graceSeconds = deletionTimestamp ? Math.min(asked, deletionGracePeriodSeconds) : asked;
  const startedAt = deletionTimestamp
    ? Date.parse(deletionTimestamp) - deletionGracePeriodSeconds * 1000
    : now;
  const metadata = {
    ...object.metadata,
    generation: deletionTimestamp ? generation : generation + 1,
    deletionTimestamp: timestamp(startedAt + graceSeconds * 1000),
    deletionGracePeriodSeconds: graceSeconds,
    finalizers: finalizersUnder(options.propagationPolicy, object.metadata.finalizers),
  };
  return { ...object, metadata, ...(kind === Namespaces && { status: { phase: "Terminating" } }) };
}

function graceSecondsOf(pod: Pod, { gracePeriodSeconds }: DeleteOptions): number {
  if (!pod.spec.nodeName || hasFinished(pod)) return 0;
  const seconds = gracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
  return seconds < 0 ? 1 : Math.min(Number(seconds), GRACE_SECONDS_MAX);
}

function finalizersUnder(policy: DeleteOptions["propagationPolicy"], finalizers: string[] | undefined) {
  if (!policy) return finalizers;
  const ofPolicies: string[] = Object.values(POLICY_FINALIZERS);
  const kept = finalizers?.filter((name) => !ofPolicies.includes(name)) ?? [];
  if (policy !== "Background") kept.push(POLICY_FINALIZERS[policy]);
  return kept.length > 0 ? kept : undefined;
}
