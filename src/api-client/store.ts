import type { DeleteOptions, Listing, Scope, Store, WatchEvent, WatchOptions } from "../control/store.ts";
import { ApiError, type Status } from "../resources/api-error.ts";
import { GameServers, GameServerSets, type Kind, typeOf } from "../resources/kinds.ts";
import { controllerOf, type Draft, type KubeObject, type Ref } from "../resources/meta.ts";
import { systemClock } from "../support/clock.ts";
import { parseJson } from "../support/json.ts";
import { ApiClient, type ApiRequest, REQUEST_TIMEOUT_MS } from "./client.ts";
import type { Connection } from "./connection.ts";
import { errorFromStatus, readLines } from "./replies.ts";
import { collectionRoute, objectRoute } from "./routes.ts";
import { WriteSlots } from "../control/write-slots.ts";

const DEFAULTS = {
  requestTimeoutMs: REQUEST_TIMEOUT_MS,
  pageSize: 500,
  writesInFlightMax: 64,
  /** Past this, a write is refused at once with code 429. */
  writesWaitingMax: 10_000,
  /** A live server sends a bookmark about once a minute. */
  watchIdleMs: 90_000,
};

export interface KubernetesStoreOptions extends Partial<typeof DEFAULTS> {
  /** Asked just before each write goes out. A leader says no once its Lease may have run out. */
  mayWrite?: () => boolean;
  /** Spares the API server a strict pass over each write, whose warnings nobody would read. */
  skipsFieldWarnings?: boolean;
}

/** Each watch asks to be ended after one to two times this, so that clients do not all return at once. */
const WATCH_SECONDS = 300;

const NO_FIELD_WARNINGS = { fieldValidation: "Ignore" };

interface Page<T> {
  metadata: { resourceVersion: string; continue?: string };
  items: T[] | null;
}

type WireEvent<T> = { type: WatchEvent<T>["type"]; object: T } | { type: "ERROR"; object: Status };

/** The `Store` over Kubernetes' REST API, which a single machine's API speaks too. */
export class KubernetesStore implements Store {
  /** For what `Store` does not cover. Its requests pass by the write queue and `mayWrite`. */
  readonly client: ApiClient;
  readonly #options: typeof DEFAULTS & KubernetesStoreOptions;
  readonly #slots: WriteSlots;

  constructor(connection: Connection, options: KubernetesStoreOptions = {}) {
    this.#options = { ...DEFAULTS, ...options };
    this.client = new ApiClient(connection, this.#options.requestTimeoutMs);
    this.#slots = new WriteSlots(
      systemClock,
      this.#options.writesInFlightMax,
      this.#options.writesWaitingMax,
    );
  }

  async get<T extends KubeObject>(kind: Kind<T>, ref: Ref): Promise<T> {
    return this.client.request<T>(objectRoute(kind, ref));
  }

  async list<T extends KubeObject>(kind: Kind<T>, scope: Scope = {}): Promise<Listing<T>> {
    const { namespace, labelSelector, fieldSelector } = scope;
    const route = collectionRoute(kind, namespace || undefined);
    const items: T[] = [];
    let page: Page<T> | undefined;
    do {
      const query = {
        labelSelector,
        fieldSelector,
        limit: this.#options.pageSize,
        continue: page?.metadata.continue,
      };
      page = await this.client.request<Page<T>>({ ...route, query });
      // Items of Kubernetes' own kinds come without their type.
      for (const item of page.items ?? []) items.push({ ...typeOf(kind), ...item });
    } while (page.metadata.continue);
    return { items, resourceVersion: page.metadata.resourceVersion };
  }

  async watch<T extends KubeObject>(
    kind: Kind<T>,
    { namespace, labelSelector, fieldSelector, resourceVersion, signal }: WatchOptions,
    onEvent: (event: WatchEvent<T>) => void,
  ): Promise<void> {
    const timeoutSeconds = Math.floor(WATCH_SECONDS * (1 + Math.random()));
    const query = {
      watch: true,
      allowWatchBookmarks: true,
      timeoutSeconds,
      resourceVersion,
      labelSelector,
      fieldSelector,
    };
    let idleTimer: NodeJS.Timeout | undefined;
    let wentIdle = false;
    try {
      const response = await this.client.stream({
        ...collectionRoute(kind, namespace || undefined),
        query,
        signal,
      });
      idleTimer = setTimeout(() => {
        wentIdle = true;
        response.destroy();
        this.client.close();
      }, this.#options.watchIdleMs);
      await readLines(response, (line) => {
        idleTimer?.refresh();
        if (!signal.aborted) onEvent(watchEventFrom<T>(line));
      });
    } catch (error) {
      if (!signal.aborted && !wentIdle) throw error;
    } finally {
      clearTimeout(idleTimer);
    }
  }

  async create<T extends KubeObject>(kind: Kind<T>, object: Draft<T>): Promise<T> {
    const { namespace = "", name } = object.metadata;
    const route = collectionRoute(kind, namespace);
    return this.#write({ ...route, method: "POST", body: object, isGuarded: Boolean(name) });
  }

  async update<T extends KubeObject>(kind: Kind<T>, object: T, subresource?: "status"): Promise<T> {
    const route = objectRoute(kind, object.metadata, subresource);
    return this.#write({
      ...route,
      method: "PUT",
      body: withoutFieldTracking(object),
      isGuarded: true,
    });
  }

  async patch<T extends KubeObject>(
    kind: Kind<T>,
    ref: Ref,
    patch: object,
    subresource?: "status",
  ): Promise<T> {
    const isGuarded = Boolean((patch as Partial<KubeObject>).metadata?.resourceVersion);
    return this.#write({
      ...objectRoute(kind, ref, subresource),
      method: "PATCH",
      body: patch,
      isGuarded,
    });
  }

  async delete(kind: Kind, ref: Ref, options: DeleteOptions = {}): Promise<void> {
    const body = { apiVersion: "v1", kind: "DeleteOptions", ...options };
    const isGuarded = Boolean(options.preconditions?.uid ?? options.preconditions?.resourceVersion);
    await this.#write({ ...objectRoute(kind, ref), method: "DELETE", body, isGuarded });
  }

  #write<T>(request: ApiRequest): Promise<T> {
    const deadline = performance.now() + this.#options.requestTimeoutMs;
    return this.#slots.run(() => {
      const timeoutMs = deadline - performance.now();
      if (timeoutMs <= 0)
        throw new ApiError(429, "TooManyRequests", "the write waited too long for its turn");
      const query =
        this.#options.skipsFieldWarnings && request.method !== "DELETE" ? NO_FIELD_WARNINGS : undefined;
      return this.client.request<T>({ ...request, query, timeoutMs, beforeSend: this.#checkLeadership });
    });
  }

  readonly #checkLeadership = (): void => {
    if (this.#options.mayWrite?.() === false) {
      throw new ApiError(403, "NotLeader", "the write was not sent, as this process is no longer the leader");
    }
  };
}

function watchEventFrom<T extends KubeObject>(line: string): WatchEvent<T> {
  const { type, object } = parseJson(line) as WireEvent<T>;
  if (type === "ERROR") throw errorFromStatus(object);
  return type === "BOOKMARK" ? { type, resourceVersion: object.metadata.resourceVersion } : { type, object };
}

/**
 * Tracking who set each field takes about half of an API server's time for a write, and nobody applies to a
 * server that a set owns. A create is always tracked; one update with `[{}]` ends it for all later writes.
 */
function withoutFieldTracking<T extends KubeObject>(object: T): T {
  const { kind, metadata } = object;
  if (kind !== GameServers.kind || !metadata.managedFields) return object;
  if (controllerOf(object)?.kind !== GameServerSets.kind) return object;
  return { ...object, metadata: { ...metadata, managedFields: [{}] } };
}
