import { isNewerVersion, keyOf, type KubeObject } from "../resources/meta.ts";
import type { Follower } from "./follow.ts";
import type { Listing, WatchEvent } from "./store.ts";

/** `before` is undefined for a new object and `after` for a removed one. `latest` is the later that there is. */
export type Listener<T> = (before: T | undefined, after: T | undefined, latest: T) => void;

/** Objects by key, for each term that `termOf` gave. */
export type Index<T> = (term: string) => ReadonlyMap<string, T>;

const NOTHING = new Map<string, never>();

/** The newest known version of each object of one kind, whether a watch or a write's reply brought it. */
export class Cache<T extends KubeObject> implements Follower<T> {
  readonly #objects = new Map<string, T>();
  readonly #listeners: Listener<T>[] = [];
  /** The watch has delivered every change up to here. */
  #watchedVersion = "0";

  get size(): number {
    return this.#objects.size;
  }

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  values(): IterableIterator<T> {
    return this.#objects.values();
  }

  /** Calls `listener` for what is here now, then on each change, in the order of subscription. */
  subscribe(listener: Listener<T>): void {
    for (const object of this.#objects.values()) listener(undefined, object, object);
    this.#listeners.push(listener);
  }

  index(termOf: (object: T) => string | undefined): Index<T> {
    const groups = new Map<string, Map<string, T>>();
    this.subscribe((before, after) => {
      const was = before && termOf(before);
      const is = after && termOf(after);
      if (before && was !== undefined && was !== is) {
        const group = groups.get(was);
        group?.delete(keyOf(before.metadata));
        if (group?.size === 0) groups.delete(was);
      }
      if (after && is !== undefined) {
        groups.set(is, (groups.get(is) ?? new Map<string, T>()).set(keyOf(after.metadata), after));
      }
    });
    return (term) => groups.get(term) ?? NOTHING;
  }

  /** Takes in a reply from the store, so that the next decision need not wait for the watch. */
  absorb(object: T): void {
    // Once the watch is past this version, the object's absence means that it has been deleted since.
    if (isNewerVersion(object.metadata.resourceVersion, this.#watchedVersion)) this.#put(object);
  }

  apply(event: WatchEvent<T>): void {
    if (event.type === "BOOKMARK") {
      this.#watchedVersion = event.resourceVersion;
      return;
    }
    this.#watchedVersion = event.object.metadata.resourceVersion;
    if (event.type === "DELETED") this.#dropUnlessNewer(keyOf(event.object.metadata));
    else this.#put(event.object);
  }

  replace({ items, resourceVersion }: Listing<T>): void {
    this.#watchedVersion = resourceVersion;
    const listed = new Set(items.map(({ metadata }) => keyOf(metadata)));
    for (const key of this.#objects.keys()) if (!listed.has(key)) this.#dropUnlessNewer(key);
    for (const object of items) this.#put(object);
  }

  #put(object: T): void {
    const key = keyOf(object.metadata);
    let before = this.#objects.get(key);
    if (before && !isNewerVersion(object.metadata.resourceVersion, before.metadata.resourceVersion)) return;
    if (before && before.metadata.uid !== object.metadata.uid) {
      this.#drop(key, before);
      before = undefined;
    }
    this.#objects.set(key, object);
    this.#notify(before, object, object);
  }

  #dropUnlessNewer(key: string): void {
    const known = this.#objects.get(key);
    if (known && !isNewerVersion(known.metadata.resourceVersion, this.#watchedVersion))
      this.#drop(key, known);
  }

  #drop(key: string, known: T): void {
    this.#objects.delete(key);
    this.#notify(known, undefined, known);
  }

  /** A listener that throws must not keep the change from the others, whose indexes would drift for good. */
  #notify(before: T | undefined, after: T | undefined, latest: T): void {
    for (const listener of this.#listeners) {
      try {
        listener(before, after, latest);
      } catch (error) {
        this.onFault(error, latest);
      }
    }
  }

  protected onFault(error: unknown, _object: T): void {
    throw error;
  }
}

/** A listener that is only interested in which object changed. */
export function onAnyChange<T>(listener: (object: T) => void): Listener<T> {
  return (_before, _after, latest) => listener(latest);
}
