import type { KubeObject, Ref } from "../../resources/meta.ts";

type Observer = (before: KubeObject | undefined, after: KubeObject | undefined) => void;

/** Objects of one kind by namespace and name, each namespace in the order of creation. */
export class Shelf {
  readonly #namespaces = new Map<string, Map<string, KubeObject>>();
  #observer: Observer | undefined;

  /** Calls `observer` for what is here now, then on each change. A shelf has one at most. */
  observe(observer: Observer): void {
    for (const object of this.values()) observer(undefined, object);
    this.#observer = observer;
  }

  get({ namespace = "", name }: Ref): KubeObject | undefined {
    return this.#namespaces.get(namespace)?.get(name);
  }

  /** `undefined` removes. */
  set({ namespace = "", name }: Ref, object: KubeObject | undefined): void {
    let named = this.#namespaces.get(namespace);
    if (!named) this.#namespaces.set(namespace, (named = new Map()));
    this.#observer?.(named.get(name), object);
    if (object) named.set(name, object);
    else named.delete(name);
    if (named.size === 0) this.#namespaces.delete(namespace);
  }

  count(namespace: string): number {
    return this.#namespaces.get(namespace)?.size ?? 0;
  }

  /** No namespace means all of them. */
  *values(namespace?: string): Iterable<KubeObject> {
    if (namespace) yield* this.#namespaces.get(namespace)?.values() ?? [];
    else for (const named of this.#namespaces.values()) yield* named.values();
  }
}
