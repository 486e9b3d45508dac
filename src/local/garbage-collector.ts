// Kubernetes' garbage collection: an object goes when all its owners have gone.
import type { Context } from "../control/context.ts";
import { Mirror } from "../control/mirror.ts";
import { SETTLED, WorkQueue } from "../control/work-queue.ts";
import { ignoreNotFound } from "../resources/api-error.ts";
import { isDeleting, type KubeObject, type OwnerReference } from "../resources/meta.ts";
import { type Collection, pendingPolicy, planCollection } from "./garbage-plan.ts";
import { STORED_KINDS, storedKindOf } from "./store/stored-kinds.ts";

/** Deletes that are under way together share a commit. */
const CONCURRENCY = 512;

/** Resolves once it is running; `context.signal` stops it. */
export async function startGarbageCollector(context: Context): Promise<void> {
  // Not the shared mirrors, which leave some Pods out.
  const mirrors = STORED_KINDS.map(({ kind }) => new Mirror(context, kind));
  await Promise.all(mirrors.map(({ synced }) => synced));
  const collector = new GarbageCollector(context);
  for (const mirror of mirrors) mirror.subscribe((before, after) => collector.track(mirror, before, after));
}

class GarbageCollector {
  /** All three are keyed by uid. */
  readonly #objects = new Map<string, { object: KubeObject; mirror: Mirror<KubeObject> }>();
  readonly #dependents = new Map<string, Map<string, KubeObject>>();
  readonly #queue: WorkQueue;

  constructor(private readonly context: Context) {
    const reconcile = (uid: string) => this.#collect(uid).then(() => SETTLED);
    this.#queue = new WorkQueue(context, { name: "garbage", concurrency: CONCURRENCY, reconcile });
  }

  /** Queues only what a change can have made collectable, so an ordinary write costs no reconcile. */
  track(mirror: Mirror<KubeObject>, before: KubeObject | undefined, after: KubeObject | undefined): void {
    if (before && before.metadata.ownerReferences !== after?.metadata.ownerReferences) this.#unlink(before);
    if (after) {
      this.#objects.set(after.metadata.uid, { object: after, mirror });
      this.#link(after);
      if (!pendingPolicy(after)) return;
      this.#queue.add(after.metadata.uid);
      this.#queueDependents(after);
    } else if (before) {
      this.#objects.delete(before.metadata.uid);
      this.#queueDependents(before);
    }
  }

  #link(object: KubeObject): void {
    const { uid, ownerReferences = [] } = object.metadata;
    for (const reference of ownerReferences) {
      const siblings = this.#dependents.get(reference.uid) ?? new Map<string, KubeObject>();
      this.#dependents.set(reference.uid, siblings.set(uid, object));
      const owner = this.#objects.get(reference.uid)?.object;
      if (!owner || pendingPolicy(owner)) this.#queue.add(uid);
    }
  }

  #unlink({ metadata }: KubeObject): void {
    for (const { uid } of metadata.ownerReferences ?? []) {
      const siblings = this.#dependents.get(uid);
      if (siblings?.delete(metadata.uid) && siblings.size === 0) this.#dependents.delete(uid);
      const owner = this.#objects.get(uid)?.object;
      if (owner && isDeleting(owner)) this.#queue.add(uid);
    }
  }

  #queueDependents({ metadata }: KubeObject): void {
    for (const uid of this.#dependents.get(metadata.uid)?.keys() ?? []) this.#queue.add(uid);
  }

  async #collect(uid: string): Promise<void> {
    const found = this.#objects.get(uid);
    if (!found) return;
    const { object, mirror } = found;
    const owners = await Promise.all(
      (object.metadata.ownerReferences ?? []).map((reference) => this.#owner(reference, object)),
    );
    const dependents = () => this.#dependents.get(uid)?.values() ?? [];
    const plan = planCollection(object, owners, dependents);
    if (plan) await carryOut(plan, object, mirror);
  }

  /** Asks the store, since a cache that lags would have a live owner's dependents deleted. */
  async #owner(reference: OwnerReference, { metadata }: KubeObject) {
    const kind = storedKindOf(reference);
    if (!kind || (kind.namespaced && !metadata.namespace)) return "unknowable";
    const owner = await this.context.store
      .get(kind, { name: reference.name, namespace: metadata.namespace })
      .catch(ignoreNotFound);
    return owner?.metadata.uid === reference.uid ? owner : "gone";
  }
}

/** Guarded by version, so that it loses to an object's adoption. */
async function carryOut(plan: Collection, object: KubeObject, mirror: Mirror<KubeObject>): Promise<void> {
  const { resourceVersion } = object.metadata;
  if (plan.kind === "delete") {
    const { propagationPolicy } = plan;
    await mirror.delete(object, { propagationPolicy, preconditions: { resourceVersion } });
  } else await mirror.patch(object.metadata, { metadata: { resourceVersion, ...plan.metadata } });
}
