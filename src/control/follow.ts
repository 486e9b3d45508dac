import { isExpired } from "../resources/api-error.ts";
import type { Kind } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/meta.ts";
import { backoffMs, type Clock, sleep } from "../support/clock.ts";
import type { Log } from "../support/log.ts";
import type { Listing, Scope, Store, WatchEvent } from "./store.ts";

export interface Follower<T> {
  /** The whole state: at the start, and again whenever the store could not resume the watch. */
  replace(listing: Listing<T>): void;
  apply(event: WatchEvent<T>): void;
  /** The store could not be reached. */
  onOutage?(): void;
}

export interface Source {
  store: Store;
  clock: Clock;
  log: Log;
  signal: AbortSignal;
}

const RETRY_FIRST_MS = 50;
const RETRY_MAX_MS = 2000;
/** A watch that lasted this long was a working one, even if nothing happened in it. */
const HEALTHY_WATCH_MS = 1000;

/** Lists, then watches until `signal` aborts, resuming after every break. It never rejects. */
export async function follow<T extends KubeObject>(
  { store, clock, log, signal }: Source,
  kind: Kind<T>,
  scope: Scope,
  follower: Follower<T>,
): Promise<void> {
  let resourceVersion: string | undefined;
  let failures = 0;

  const onEvent = (event: WatchEvent<T>) => {
    failures = 0;
    resourceVersion =
      event.type === "BOOKMARK" ? event.resourceVersion : event.object.metadata.resourceVersion;
    follower.apply(event);
  };

  while (!signal.aborted) {
    const startedAt = clock.now();
    try {
      if (resourceVersion === undefined) {
        const listing = await store.list(kind, scope);
        if (signal.aborted) return;
        follower.replace(listing);
        resourceVersion = listing.resourceVersion;
      }
      await store.watch(kind, { ...scope, resourceVersion, signal }, onEvent);
      if (clock.now() - startedAt >= HEALTHY_WATCH_MS) failures = 0;
    } catch (error) {
      if (isExpired(error)) resourceVersion = undefined;
      else {
        follower.onOutage?.();
        // One break is routine; saying so at every retry of a long outage would flood the log.
        if (failures % 30 === 3) log.warn(`cannot follow ${kind.plural}; still trying`, { error });
      }
    }
    if (failures++ > 0) await sleep(clock, backoffMs(failures - 1, RETRY_FIRST_MS, RETRY_MAX_MS), signal);
  }
}
