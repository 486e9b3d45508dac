import { setMaxListeners } from "node:events";
import type { Kind } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/meta.ts";
import type { Settings } from "../resources/settings.ts";
import { type Clock, type Random, systemClock } from "../support/clock.ts";
import type { Log } from "../support/log.ts";
import { Activity } from "./activity.ts";
import { EventQueue } from "./events.ts";
import type { Source } from "./follow.ts";
import { Mirror } from "./mirror.ts";
import { mirrorOptions } from "./mirror-options.ts";
import type { Store } from "./store.ts";

export interface ContextOptions {
  store: Store;
  settings: Settings;
  log: Log;
  /** Stops everything that was started with this context. */
  signal: AbortSignal;
  clock?: Clock;
  random?: Random;
}

/** What controllers and the allocator are given: the store, shared mirrors of it, and the world outside. */
export class Context implements Source {
  readonly store: Store;
  readonly settings: Settings;
  readonly log: Log;
  readonly signal: AbortSignal;
  readonly clock: Clock;
  readonly random: Random;
  readonly activity: Activity;
  readonly events: EventQueue;
  readonly #shared = new Map<unknown, unknown>();

  constructor({ store, settings, log, signal, clock = systemClock, random = Math.random }: ContextOptions) {
    setMaxListeners(0, signal);
    this.store = store;
    this.settings = settings;
    this.log = log;
    this.signal = signal;
    this.clock = clock;
    this.random = random;
    this.activity = new Activity(clock);
    this.events = new EventQueue(this);
  }

  /** The one mirror of `kind`, started on first use. */
  mirror<T extends KubeObject>(kind: Kind<T>): Mirror<T> {
    return this.#once(kind, () => new Mirror(this, kind, mirrorOptions(kind)));
  }

  /** The one result of `build` for this context: for an index that several controllers read. */
  shared<T>(build: (context: Context) => T): T {
    return this.#once(build, () => build(this));
  }

  /** Resolves once these kinds are loaded. Deciding earlier would take what is not yet loaded for missing. */
  async synced(...kinds: Kind[]): Promise<void> {
    await Promise.all(kinds.map((kind) => this.mirror(kind).synced));
  }

  #once<T>(key: unknown, build: () => T): T {
    if (!this.#shared.has(key)) this.#shared.set(key, build());
    return this.#shared.get(key) as T;
  }
}
