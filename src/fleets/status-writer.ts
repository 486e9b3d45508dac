import type { Context } from "../control/context.ts";
import type { Mirror } from "../control/mirror.ts";
import { type Outcome, revisit, SETTLED, WorkQueue } from "../control/work-queue.ts";
import type { Kind } from "../resources/kinds.ts";
import { keyOf, type KubeObject } from "../resources/meta.ts";
import { sameJson } from "../support/json.ts";

/** The gap between two writes of one status starts here, and doubles for as long as changes keep coming. */
const GAP_FIRST_MS = 50;
const GAP_MAX_MS = 800;
const CONCURRENCY = 16;

/** Writes the first change of a status at once, and a stream of changes as a few. */
export class StatusWriter<T extends KubeObject & { status?: object }> {
  readonly #mirror: Mirror<T>;
  readonly #queue: WorkQueue;
  readonly #lastWrites = new Map<string, { at: number; gapMs: number }>();

  constructor(
    private readonly context: Context,
    kind: Kind<T>,
    private readonly statusOf: (object: T) => T["status"],
  ) {
    this.#mirror = context.mirror(kind);
    const name = `${kind.plural}-status`;
    this.#queue = new WorkQueue(context, {
      name,
      concurrency: CONCURRENCY,
      reconcile: (key) => this.#write(key),
    });
    this.#mirror.subscribe(
      (before, after) => before && !after && this.#lastWrites.delete(keyOf(before.metadata)),
    );
  }

  request(key: string): void {
    const waitMs = this.#waitMs(key);
    if (waitMs > 0) this.#queue.addAfter(key, waitMs);
    else this.#queue.add(key);
  }

  #waitMs(key: string): number {
    const last = this.#lastWrites.get(key);
    return last ? last.gapMs - Math.abs(this.context.clock.now() - last.at) : 0;
  }

  async #write(key: string): Promise<Outcome> {
    const object = this.#mirror.get(key);
    if (!object) return SETTLED;
    const waitMs = this.#waitMs(key);
    if (waitMs > 0) return revisit(waitMs);
    const status = this.statusOf(object);
    if (sameJson(status, object.status)) return SETTLED;
    const lastGapMs = this.#lastWrites.get(key)?.gapMs ?? 0;
    const gapMs = -waitMs < lastGapMs ? Math.min(GAP_MAX_MS, lastGapMs * 2) : GAP_FIRST_MS;
    this.#lastWrites.set(key, { at: this.context.clock.now(), gapMs });
    await this.#mirror.update({ ...object, status }, "status");
    return SETTLED;
  }
}
