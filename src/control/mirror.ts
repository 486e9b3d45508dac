import { ignoreNotFound } from "../resources/api-error.ts";
import type { Kind } from "../resources/kinds.ts";
import { type Draft, keyOf, type KubeObject, type Ref } from "../resources/meta.ts";
import type { Log } from "../support/log.ts";
import type { Activity } from "./activity.ts";
import { Cache } from "./cache.ts";
import { follow, type Source } from "./follow.ts";
import type { DeleteOptions, Scope, Store } from "./store.ts";

export interface MirrorOptions<T> {
  scope?: Scope;
  /** Keeps only what is read, to save memory. A trimmed object must be written with `patch`, never `update`. */
  trim?: (object: T) => T;
}

/** A cache that follows one kind in the store, and whose writes show in it as soon as they are answered. */
export class Mirror<T extends KubeObject> extends Cache<T> {
  /** Resolves once the first listing is in, or the mirror is stopped. */
  readonly synced: Promise<void>;
  /** When the store was last found unreachable. */
  lastOutageAt = -Infinity;
  readonly #store: Store;
  readonly #log: Log;
  readonly #kind: Kind<T>;
  readonly #activity: Activity;
  readonly #trim: (object: T) => T;

  constructor(source: Source & { activity: Activity }, kind: Kind<T>, options: MirrorOptions<T> = {}) {
    super();
    const { scope = {}, trim = (object) => object } = options;
    this.#store = source.store;
    this.#log = source.log;
    this.#kind = kind;
    this.#activity = source.activity;
    this.#trim = trim;
    this.synced = new Promise((resolve) => {
      void follow(source, kind, scope, {
        replace: ({ items, resourceVersion }) => {
          this.replace({ items: items.map(trim), resourceVersion });
          resolve();
        },
        apply: (event) =>
          this.apply(event.type === "BOOKMARK" ? event : { ...event, object: trim(event.object) }),
        onOutage: () => (this.lastOutageAt = source.clock.now()),
      }).then(resolve);
    });
  }

  /** Reads past the cache. Use it before acting on an object's absence. */
  fetch(ref: Ref): Promise<T | undefined> {
    return this.#absorbed(this.#store.get(this.#kind, ref)).catch(ignoreNotFound);
  }

  create(object: Draft<T>): Promise<T> {
    return this.#absorbed(this.#store.create(this.#kind, object));
  }

  update(object: T, subresource?: "status"): Promise<T> {
    return this.#absorbed(this.#store.update(this.#kind, object, subresource));
  }

  patch(ref: Ref, patch: object, subresource?: "status"): Promise<T> {
    return this.#absorbed(this.#store.patch(this.#kind, ref, patch, subresource));
  }

  /** Deletes this very object, and not a later one of the same name. One that is already gone is fine. */
  async delete({ metadata }: T, options: DeleteOptions = {}): Promise<void> {
    const preconditions = { uid: metadata.uid, ...options.preconditions };
    await this.#activity
      .track(this.#store.delete(this.#kind, metadata, { ...options, preconditions }))
      .catch(ignoreNotFound);
  }

  protected override onFault(error: unknown, { kind, metadata }: T): void {
    this.#log.error(`cannot take in a change of ${kind} ${keyOf(metadata)}`, { error });
  }

  async #absorbed(reply: Promise<T>): Promise<T> {
    const object = this.#trim(await this.#activity.track(reply));
    this.absorb(object);
    return object;
  }
}
