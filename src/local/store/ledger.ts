import { ApiError } from "../../resources/api-error.ts";
import type { Kind } from "../../resources/kinds.ts";
import { keyOf, type KubeObject, type Ref } from "../../resources/meta.ts";
import type { Clock } from "../../support/clock.ts";
import { deferred } from "../../support/deferred.ts";
import { compare } from "../../support/int64.ts";
import { messageOf } from "../../support/log.ts";
import { atVersion, type Change, History } from "./history.ts";
import { tooLarge } from "../../resources/refusals.ts";
import { Serialised } from "./serialised.ts";
import { Shelf } from "./shelf.ts";
import { STORED_KINDS, storedKindOf } from "./stored-kinds.ts";

/** What makes a store durable. */
export interface Journal {
  /** What the last run left. */
  read(): { version: number; objects: KubeObject[] };
  /** All or nothing, and on disk once it resolves. `undefined` removes a key. One call runs at a time. */
  write(entries: ReadonlyMap<string, string | undefined>, version: number): Promise<void>;
}

export interface Table {
  kind: Kind;
  selectableFields?: string[];
  /** What readers see. */
  durable: Shelf;
  /** What writers see: `durable` with the pending changes laid over it. */
  latest: Shelf;
  history: History;
}

/** As in Kubernetes, so that whatever works here fits there. */
const OBJECT_LENGTH_MAX = 1.5 * 1024 * 1024;

/** The changes that one write to the journal carries. */
class Batch {
  readonly changes: (Change & { table: Table })[] = [];
  readonly entries = new Map<string, string | undefined>();
  readonly durable = deferred();

  constructor() {
    // Housekeeping makes changes that nobody waits for.
    this.durable.promise.catch(() => {});
  }
}

const journalKey = ({ kind }: Table, ref: Ref) => `${kind.plural}/${keyOf(ref)}`;

/** Numbers changes, commits them in groups, and shows them to readers only once they are durable. */
export class Ledger {
  readonly tables = new Map<Kind, Table>();
  readonly json = new Serialised();
  #durableVersion: number;
  #latestVersion: number;
  #writing: Batch | undefined;
  /** What has arrived during the current write. */
  #next: Batch | undefined;
  /** Entries that the journal may hold wrongly, with their right content. The next write mends them. */
  readonly #unsure = new Map<string, string | undefined>();

  constructor(
    clock: Clock,
    historyLength: number,
    private readonly journal?: Journal,
  ) {
    const { version = 0, objects = [] } = journal?.read() ?? {};
    this.#latestVersion = this.#durableVersion = Math.max(1, version);
    for (const { kind, selectableFields } of STORED_KINDS) {
      const history = new History(clock, historyLength, this.#durableVersion);
      this.tables.set(kind, { kind, selectableFields, durable: new Shelf(), latest: new Shelf(), history });
    }
    // Shelves keep the order of creation, which is the order that Events expire in.
    objects.sort((a, b) => compare(a.metadata.creationTimestamp, b.metadata.creationTimestamp));
    for (const object of objects) this.#restore(object);
  }

  get durableVersion(): number {
    return this.#durableVersion;
  }

  get nextVersion(): number {
    return this.#latestVersion + 1;
  }

  table(kind: Kind): Table {
    const table = this.tables.get(kind);
    if (!table) throw new ApiError(404, "NotFound", `${kind.plural} are not stored on a single machine`);
    return table;
  }

  /** Adds an object that is there from the very start. */
  seed(table: Table, given: KubeObject): void {
    const object = atVersion(given, 1);
    this.#restore(object);
    this.#unsure.set(journalKey(table, object.metadata), this.json.of(object));
  }

  /** Being large never keeps an object from the store's own changes, such as a mark for deletion. */
  put<T extends KubeObject>(table: Table, given: T, { isFromClient = false } = {}): T {
    const object = atVersion(given, this.nextVersion);
    const json = this.json.of(object);
    if (isFromClient && json.length > OBJECT_LENGTH_MAX) {
      throw tooLarge(`${object.kind} "${object.metadata.name}" would be over the limit of 1.5 MiB`);
    }
    return this.#stage(table, object, json);
  }

  remove<T extends KubeObject>(table: Table, last: T): T {
    return this.#stage(table, atVersion(last, this.nextVersion), undefined);
  }

  /** Resolves once every change so far is durable, and rejects if one was lost. */
  settled(): Promise<void> | undefined {
    return (this.#next ?? this.#writing)?.durable.promise;
  }

  #restore(object: KubeObject): void {
    const kind = storedKindOf(object);
    if (!kind)
      throw new Error(`the store holds a ${object.kind}, which this version of Regatta does not know`);
    const { durable, latest } = this.table(kind);
    durable.set(object.metadata, object);
    latest.set(object.metadata, object);
  }

  #stage<T extends KubeObject>(table: Table, object: T, json: string | undefined): T {
    const { metadata } = object;
    const removed = json === undefined;
    if (!this.#next && !this.#writing) queueMicrotask(() => void this.#commitAll());
    const { changes, entries } = (this.#next ??= new Batch());
    changes.push({
      table,
      version: ++this.#latestVersion,
      before: table.latest.get(metadata),
      object,
      removed,
    });
    if (this.journal) entries.set(journalKey(table, metadata), json);
    table.latest.set(metadata, removed ? undefined : object);
    return object;
  }

  async #commitAll(): Promise<void> {
    for (let batch; (batch = this.#writing = this.#next);) {
      this.#next = undefined;
      for (const [key, json] of this.#unsure) if (!batch.entries.has(key)) batch.entries.set(key, json);
      try {
        await this.journal?.write(batch.entries, this.#latestVersion);
        this.#unsure.clear();
        this.#publish(batch);
      } catch (error) {
        this.#rollBack(batch, error);
      }
    }
  }

  #publish({ changes, durable }: Batch): void {
    for (const change of changes) {
      const { table, object, removed, version } = change;
      table.durable.set(object.metadata, removed ? undefined : object);
      table.history.append(change);
      this.#durableVersion = version;
    }
    durable.resolve();
  }

  /** What waits behind a failed batch may build on it, and so fails with it. */
  #rollBack(failed: Batch, cause: unknown): void {
    const error = new ApiError(
      500,
      "InternalError",
      `the store could not write to disk: ${messageOf(cause)}`,
    );
    for (const { changes, durable } of this.#next ? [failed, this.#next] : [failed]) {
      for (const { table, object } of changes)
        table.latest.set(object.metadata, table.durable.get(object.metadata));
      durable.reject(error);
    }
    this.#next = undefined;
    for (const { table, object } of failed.changes) {
      const durable = table.durable.get(object.metadata);
      this.#unsure.set(journalKey(table, object.metadata), durable && this.json.of(durable));
    }
  }
}
