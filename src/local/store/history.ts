import type { WatchEvent } from "../../control/store.ts";
import type { KubeObject } from "../../resources/meta.ts";
import type { Clock } from "../../support/clock.ts";
import { expired } from "../../resources/refusals.ts";
import type { Matcher } from "../../control/selectors.ts";

export interface Change {
  version: number;
  before: KubeObject | undefined;
  /** At `version`. For a removal, the object's last state. */
  object: KubeObject;
  removed: boolean;
}

interface Watcher {
  matches: Matcher;
  onEvent: (event: WatchEvent<KubeObject>) => void;
  fail: (error: unknown) => void;
  /** Changes up to here have been offered. */
  version: number;
  /** Changes that did not match since the last event. */
  skipped: number;
}

/** A quiet watcher gets this many bookmarks in a history's length, so that it can always resume. */
const BOOKMARKS_PER_HISTORY = 10;

/** Longer than a watcher takes to reconnect. Without it, memory would grow for hours on a quiet machine. */
const KEPT_MS = 60_000;

/** One kind's latest durable changes, and the watches that read them. */
export class History {
  readonly #changes: (Change & { at: number })[] = [];
  readonly #watchers = new Set<Watcher>();
  /** Every change after this version is still held. */
  #floor: number;
  #deliveryScheduled = false;

  constructor(
    private readonly clock: Clock,
    private readonly lengthKept: number,
    startVersion: number,
  ) {
    this.#floor = startVersion;
  }

  append({ version, before, object, removed }: Change): void {
    this.#changes.push({ version, before, object, removed, at: this.clock.now() });
    if (this.#watchers.size > 0) this.#scheduleDelivery();
    else this.#trim();
  }

  /** Resolves when `signal` aborts, and rejects if `onEvent` throws. */
  watch(version: number, matches: Matcher, signal: AbortSignal, onEvent: Watcher["onEvent"]): Promise<void> {
    if (version < this.#floor) throw expired(`too old resource version: ${version} (${this.#floor})`);
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve, reject) => {
      const end = () => {
        this.#watchers.delete(watcher);
        signal.removeEventListener("abort", end);
        resolve();
      };
      const fail = (error: unknown) => {
        reject(error);
        end();
      };
      const watcher = { matches, onEvent, fail, version, skipped: 0 };
      signal.addEventListener("abort", end);
      this.#watchers.add(watcher);
      this.#scheduleDelivery();
    });
  }

  #scheduleDelivery(): void {
    if (this.#deliveryScheduled) return;
    this.#deliveryScheduled = true;
    this.clock.after(0, () => {
      this.#deliveryScheduled = false;
      for (const watcher of this.#watchers) {
        try {
          this.#catchUp(watcher);
        } catch (error) {
          watcher.fail(error);
        }
      }
      this.#trim();
    });
  }

  #catchUp(watcher: Watcher): void {
    const start = this.#changes.findLastIndex(({ version }) => version <= watcher.version) + 1;
    for (const change of this.#changes.slice(start)) {
      if (!this.#watchers.has(watcher)) return;
      const event = eventFor(change, watcher.matches);
      watcher.version = change.version;
      if (!event && ++watcher.skipped < this.lengthKept / BOOKMARKS_PER_HISTORY) continue;
      watcher.skipped = 0;
      watcher.onEvent(event ?? { type: "BOOKMARK", resourceVersion: String(change.version) });
    }
  }

  /** Only once every watcher has caught up, and in large steps, since each one moves the whole array. */
  #trim(): void {
    const cutoff = this.clock.now() - KEPT_MS;
    const isOverdue = (this.#changes[0]?.at ?? cutoff) < cutoff - KEPT_MS / 4;
    if (!isOverdue && this.#changes.length < this.lengthKept * 1.25) return;
    const aged = this.#changes.findLastIndex(({ at }) => at < cutoff) + 1;
    const surplus = Math.max(aged, this.#changes.length - this.lengthKept);
    this.#floor = this.#changes.splice(0, surplus).at(-1)?.version ?? this.#floor;
  }
}

function eventFor(change: Change, matches: Matcher): WatchEvent<KubeObject> | undefined {
  const { before, object, removed } = change;
  const matched = before !== undefined && matches(before);
  if (!removed && matches(object)) return { type: matched ? "MODIFIED" : "ADDED", object };
  if (!matched) return undefined;
  return { type: "DELETED", object: removed ? object : atVersion(before, change.version) };
}

export function atVersion<T extends KubeObject>(object: T, version: number): T {
  return { ...object, metadata: { ...object.metadata, resourceVersion: String(version) } };
}
