import type { Kind } from "../resources/kinds.ts";
import type { Draft, KubeObject, Ref } from "../resources/meta.ts";

/** Selectors are in Kubernetes' query syntax. No namespace means all of them. */
export interface Scope {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface Listing<T> {
  items: T[];
  resourceVersion: string;
}

export type WatchEvent<T> =
  | { type: "ADDED" | "MODIFIED" | "DELETED"; object: T }
  | { type: "BOOKMARK"; resourceVersion: string };

export interface WatchOptions extends Scope {
  /** Changes after this version are delivered, in order. */
  resourceVersion: string;
  signal: AbortSignal;
}

export interface DeleteOptions {
  /** The delete is refused as a conflict unless these still hold. */
  preconditions?: { uid?: string; resourceVersion?: string };
  gracePeriodSeconds?: number;
  propagationPolicy?: "Background" | "Foreground" | "Orphan";
}

/**
 * The only seam between Regatta and its back ends, with Kubernetes' semantics on both.
 *
 * A write resolves once it is durable. A refusal rejects with an `ApiError`; after any other error, or a
 * code of 500 and above, the write may or may not have landed.
 */
export interface Store {
  get<T extends KubeObject>(kind: Kind<T>, ref: Ref): Promise<T>;

  list<T extends KubeObject>(kind: Kind<T>, scope?: Scope): Promise<Listing<T>>;

  /**
   * One watch. It may lag, and may end (resolve) or break (reject) at any time; it rejects with code 410
   * when the version is too old. It resolves when `signal` aborts. `follow` builds an endless one on it.
   */
  watch<T extends KubeObject>(
    kind: Kind<T>,
    options: WatchOptions,
    onEvent: (event: WatchEvent<T>) => void,
  ): Promise<void>;

  create<T extends KubeObject>(kind: Kind<T>, object: Draft<T>): Promise<T>;

  /** Replaces the object if it is still at its `metadata.resourceVersion`, and is a conflict otherwise. */
  update<T extends KubeObject>(kind: Kind<T>, object: T, subresource?: "status"): Promise<T>;

  /** A JSON merge patch, guarded like `update` if it names a `metadata.resourceVersion`. */
  patch<T extends KubeObject>(kind: Kind<T>, ref: Ref, patch: object, subresource?: "status"): Promise<T>;

  /** An object with finalizers, or a running Pod, only gets a deletion timestamp at first. */
  delete(kind: Kind, ref: Ref, options?: DeleteOptions): Promise<void>;
}
