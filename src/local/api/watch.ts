import type { Scope, WatchEvent } from "../../control/store.ts";
import { type Kind, typeOf } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { stringifyJson } from "../../support/json.ts";
import type { LocalStore } from "../store/local-store.ts";
import { asApiError } from "../../rpc/api-conventions.ts";
import { type Exchange, JSON_TYPE } from "./exchange.ts";
import { scopeOf } from "./reads.ts";
import { tableFor } from "./table.ts";
import type { Target } from "./target.ts";

/** All that is ever queued for one watcher. The rest waits in the store's history, which they all share. */
const QUEUED_BYTES_MAX = 1024 * 1024;
const WATCH_SECONDS_MAX = 3600;
/** Shows a quiet watcher that the connection lives. */
const BOOKMARK_INTERVAL_MS = 30_000;
const INITIAL_EVENTS_END = { "k8s.io/initial-events-end": "true" };

export async function watch(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const { kind } = target;
  const scope = scopeOf(exchange, target);
  const seconds = Math.min(exchange.count("timeoutSeconds") || Infinity, WATCH_SECONDS_MAX);
  const given = exchange.count("resourceVersion");
  const marksInitialEnd = exchange.flag("sendInitialEvents");
  const sendsInitial = exchange.query.has("sendInitialEvents") ? marksInitialEnd : !given;
  // A bad selector is refused now, while that can still be the reply's status.
  store.matcher(kind, scope);
  const listing = sendsInitial || !given ? await store.list(kind, scope) : undefined;

  const stream = new EventStream(store, exchange, kind, listing?.resourceVersion ?? String(given));
  exchange.begin(JSON_TYPE);
  if (sendsInitial) await exchange.write(stream.added(listing?.items ?? []));
  if (marksInitialEnd) stream.bookmark(INITIAL_EVENTS_END);

  const ticker = setInterval(() => stream.bookmark(), BOOKMARK_INTERVAL_MS);
  const deadline = setTimeout(stream.stop, seconds * 1000);
  exchange.response.once("close", stream.stop);
  try {
    await stream.follow(scope);
  } catch (error) {
    exchange.response.write(line("ERROR", stringifyJson(asApiError(error).toStatus())));
  }
  clearInterval(ticker);
  clearTimeout(deadline);
  exchange.response.end();
}

const line = (type: string, json: string) => `{"type":"${type}","object":${json}}\n`;

class EventStream {
  readonly #jsonOf: (object: KubeObject) => string;
  #round = new AbortController();
  #isStopped = false;

  constructor(
    private readonly store: LocalStore,
    private readonly exchange: Exchange,
    private readonly kind: Kind,
    /** Everything up to here has been written. */
    private resourceVersion: string,
  ) {
    const table = tableFor(exchange, kind);
    this.#jsonOf = (object) => (table ? stringifyJson(table.of(object)) : store.jsonOf(object));
  }

  *added(objects: KubeObject[]): Iterable<string> {
    for (const object of objects) yield line("ADDED", this.#jsonOf(object));
  }

  bookmark(annotations?: object): void {
    if (!this.exchange.flag("allowWatchBookmarks")) return;
    const metadata = { resourceVersion: this.resourceVersion, annotations };
    this.exchange.response.write(line("BOOKMARK", stringifyJson({ ...typeOf(this.kind), metadata })));
  }

  /** Steps out while the client is behind. One that falls out of the history meanwhile gets a 410. */
  async follow(scope: Scope): Promise<void> {
    while (!this.#isStopped && !this.exchange.call.isCancelled) {
      this.#round = new AbortController();
      const options = { ...scope, resourceVersion: this.resourceVersion, signal: this.#round.signal };
      await this.store.watch(this.kind, options, this.#onEvent);
      await this.exchange.drained();
    }
  }

  readonly stop = (): void => {
    this.#isStopped = true;
    this.#round.abort();
  };

  readonly #onEvent = (event: WatchEvent<KubeObject>): void => {
    const { response } = this.exchange;
    if (event.type === "BOOKMARK") {
      this.resourceVersion = event.resourceVersion;
      this.bookmark();
    } else {
      this.resourceVersion = event.object.metadata.resourceVersion;
      response.write(line(event.type, this.#jsonOf(event.object)));
    }
    if (response.writableLength > QUEUED_BYTES_MAX) this.#round.abort();
  };
}
