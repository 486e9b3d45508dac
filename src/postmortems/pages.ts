// Records are kept on a ring of Leases in their own namespace, many to a write. Failures have a ring of their own,
// so that a scale-down cannot push them out.
import type { Store } from "../control/store.ts";
import type { Lease } from "../resources/core.ts";
import { Leases, typeOf } from "../resources/kinds.ts";
import { withMetadata } from "../resources/meta.ts";
import { PAGE_ANNOTATION, PAGE_LABEL, type PostMortem, recordsIn } from "./record.ts";

export const PAGE_RECORDS = 100;
export const RING_PAGES = 10;
const SERIAL = "status.regatta/page";

const serialOf = ({ metadata }: Lease) => Number(metadata.annotations?.[SERIAL]) || 0;

export class Ring {
  /** Not yet stored. */
  readonly pending: PostMortem[] = [];
  #pages: Map<string, Lease> | undefined;

  constructor(
    private readonly store: Store,
    private readonly namespace: string,
    private readonly name: "failures" | "endings",
  ) {}

  add(record: PostMortem): void {
    if (this.pending.push(record) > 2 * PAGE_RECORDS * RING_PAGES)
      this.pending.splice(0, PAGE_RECORDS * RING_PAGES);
  }

  async flush(): Promise<void> {
    const waiting = this.pending.splice(0).slice(-PAGE_RECORDS * RING_PAGES);
    try {
      while (waiting.length > 0) waiting.splice(0, await this.#append(waiting));
    } catch (error) {
      this.#pages = undefined;
      this.pending.unshift(...waiting);
      throw error;
    }
  }

  /** Gives how many of the records it has stored. */
  async #append(records: PostMortem[]): Promise<number> {
    const { store, namespace } = this;
    const labels = { [PAGE_LABEL]: this.name };
    const pages = (this.#pages ??= await this.#load());
    const [newest] = [...pages.values()].sort((a, b) => serialOf(b) - serialOf(a));
    const held = newest ? recordsIn(newest) : [];
    const isFull = held.length >= PAGE_RECORDS;
    const serial = (newest ? serialOf(newest) : 0) + Number(isFull);
    const kept = isFull ? [] : held;
    const taken = records.slice(0, PAGE_RECORDS - kept.length);
    // A write whose answer was lost may have stored some of them already.
    const fresh = taken.filter(({ uid }) => !held.some((other) => other.uid === uid));

    const name = `regatta-${this.name}-${serial % RING_PAGES}`;
    const annotations = { [SERIAL]: String(serial), [PAGE_ANNOTATION]: JSON.stringify([...kept, ...fresh]) };
    const known = pages.get(name);
    const draft = { ...typeOf(Leases), metadata: { namespace, name, labels, annotations } };
    pages.set(
      name,
      await (known
        ? store.update(Leases, withMetadata(known, { annotations }))
        : store.create(Leases, draft)),
    );
    return taken.length;
  }

  async #load(): Promise<Map<string, Lease>> {
    const { items } = await this.store.list(Leases, {
      namespace: this.namespace,
      labelSelector: `${PAGE_LABEL}=${this.name}`,
    });
    return new Map(items.map((page) => [page.metadata.name, page]));
  }
}
