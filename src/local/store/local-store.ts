import type { DeleteOptions, Listing, Scope, Store, WatchEvent, WatchOptions } from "../../control/store.ts";
import { rulesFor } from "../../resources/admission.ts";
import { alreadyExists, conflict, invalid, notFound } from "../../resources/api-error.ts";
import { invalidValue } from "../../resources/causes.ts";
import type { Pod } from "../../resources/core.ts";
import { Events, type Kind, Namespaces, Nodes, Pods } from "../../resources/kinds.ts";
import { type Draft, isDeleting, type KubeObject, type ObjectMeta, type Ref } from "../../resources/meta.ts";
import { type Clock, type Random, systemClock, timestamp } from "../../support/clock.ts";
import { compare } from "../../support/int64.ts";
import { sameJson } from "../../support/json.ts";
import { checkPreconditions, isReleased, markedForDeletion } from "./deletion.ts";
import { Gate, type GateOptions, type Given, type WriteOptions } from "./gate.ts";
import { generateName, newUid } from "./identity.ts";
import { type Journal, Ledger, type Table } from "./ledger.ts";
import { mergePatch } from "../../support/merge-patch.ts";
import { badRequest, expired, notAllowed } from "../../resources/refusals.ts";
import { Scheduler } from "./scheduler.ts";
import { type Matcher, matcherFor } from "../../control/selectors.ts";

export interface LocalStoreOptions extends GateOptions {
  clock?: Clock;
  random?: Random;
  /** Without one the store lives in memory. */
  journal?: Journal;
  /** How many changes of each kind a watch can resume from. */
  historyLength?: number;
  /** Whether the store also does a scheduler's work, for a single Node. */
  schedulesPods?: boolean;
}

export interface RemoveOptions<T> extends DeleteOptions, Pick<WriteOptions, "dryRun"> {
  /** Is asked about the latest version, with nothing between its answer and the removal. */
  onlyIf?: (object: T) => boolean;
}

export const DEFAULT_NAMESPACE = "default";
export const EVENT_LIFETIME_MS = 3_600_000;
export const EVENTS_PER_NAMESPACE_MAX = 5000;
const FROM_CLIENT = { isFromClient: true };
const MODIFIED =
  "the object has been modified; please apply your changes to the latest version and try again";

/** Kubernetes' semantics in one process. Objects are shared with callers, who must never change one. */
export class LocalStore implements Store {
  readonly #clock: Clock;
  readonly #random: Random;
  readonly #gate: Gate;
  readonly #ledger: Ledger;
  readonly #namespaces: Table;
  readonly #scheduler: Scheduler | undefined;

  constructor(options: LocalStoreOptions) {
    const { clock = systemClock, random = Math.random, journal, historyLength = 8192 } = options;
    this.#clock = clock;
    this.#random = random;
    this.#gate = new Gate(options);
    this.#ledger = new Ledger(clock, historyLength, journal);
    this.#namespaces = this.#ledger.table(Namespaces);
    if (options.schedulesPods) {
      this.#scheduler = new Scheduler(this.#ledger.table(Pods).latest, this.#ledger.table(Nodes).latest);
    }
    if (!this.#namespaces.durable.get({ name: DEFAULT_NAMESPACE })) {
      const identity = { ...this.#identity({ name: DEFAULT_NAMESPACE }), uid: newUid(random, 1) };
      this.#ledger.seed(this.#namespaces, this.#gate.created(Namespaces, {}, identity, {}));
    }
  }

  async get<T extends KubeObject>(kind: Kind<T>, ref: Ref): Promise<T> {
    const object = this.#ledger.table(kind).durable.get(scoped(kind, ref));
    if (!object) throw notFound(kind, ref.name);
    return object as T;
  }

  async list<T extends KubeObject>(kind: Kind<T>, scope: Scope = {}): Promise<Listing<T>> {
    const { durable } = this.#ledger.table(kind);
    const matches = this.matcher(kind, scope);
    // A full disk must not stop reads.
    if (kind === (Events as Kind) && this.#expireEvents()) await this.#ledger.settled()?.catch(() => {});
    const items = [...durable.values(scoped(kind, scope).namespace)].filter(matches).sort(byName) as T[];
    return { items, resourceVersion: String(this.#ledger.durableVersion) };
  }

  async watch<T extends KubeObject>(
    kind: Kind<T>,
    options: WatchOptions,
    onEvent: (event: WatchEvent<T>) => void,
  ): Promise<void> {
    const { history } = this.#ledger.table(kind);
    const { resourceVersion, signal } = options;
    const matches = this.matcher(kind, options);
    if (!/^\d+$/.test(resourceVersion)) throw badRequest(`invalid resource version "${resourceVersion}"`);
    const version = Number(resourceVersion);
    if (version > this.#ledger.durableVersion)
      throw expired(`resource version ${version} is not of this store`);
    await history.watch(version, matches, signal, onEvent as (event: WatchEvent<KubeObject>) => void);
  }

  create<T extends KubeObject>(kind: Kind<T>, object: Draft<T>, options: WriteOptions = {}): Promise<T> {
    return this.#write(kind, (table) => {
      const identity = this.#identity(this.#placeOf(table, object.metadata));
      const created = this.#gate.created(kind, object, identity, options) as T;
      if (table.latest.get(identity)) throw alreadyExists(kind, identity.name);
      if (options.dryRun) return created;
      if (kind === (Events as Kind)) this.#expireEvents(identity.namespace);
      const placed = kind === (Pods as Kind) && this.#scheduler?.place(created as KubeObject as Pod);
      return this.#ledger.put(table, placed || created, FROM_CLIENT) as T;
    });
  }

  update<T extends KubeObject>(kind: Kind<T>, object: T, subresource?: "status"): Promise<T> {
    return this.replace(kind, object, { subresource });
  }

  patch<T extends KubeObject>(kind: Kind<T>, ref: Ref, patch: object, subresource?: "status"): Promise<T> {
    return this.modify(kind, ref, (old) => mergePatch(old, patch) as Given, { subresource });
  }

  async delete(kind: Kind, ref: Ref, options?: DeleteOptions): Promise<void> {
    await this.remove(kind, ref, options);
  }

  /** The store as controllers and the allocator in this process use it. As on Kubernetes, they pass by admission. */
  asOwner(): Store {
    const isOwn = true;
    return {
      get: (kind, ref) => this.get(kind, ref),
      list: (kind, scope) => this.list(kind, scope),
      watch: (kind, options, onEvent) => this.watch(kind, options, onEvent),
      create: (kind, object) => this.create(kind, object, { isOwn }),
      update: (kind, object, subresource) => this.replace(kind, object, { subresource, isOwn }),
      patch: (kind, ref, patch, subresource) => this.patch(kind, ref, patch, subresource),
      delete: (kind, ref, options) => this.delete(kind, ref, options),
    };
  }

  /** `update`, with the options that the API offers. */
  replace<T extends KubeObject>(kind: Kind<T>, object: T, options: WriteOptions): Promise<T> {
    const { name, uid, resourceVersion } = object.metadata;
    const checked = (old: T) => {
      checkPreconditions(kind, old, { uid: uid || undefined });
      if (resourceVersion || !rulesFor(kind)) return object;
      throw invalid(kind, name, [
        invalidValue("metadata.resourceVersion", 0, "must be specified for an update"),
      ]);
    };
    return this.modify(kind, object.metadata, checked, options);
  }

  /** Stores what `change` makes of the latest version, with nothing in between. */
  modify<T extends KubeObject>(kind: Kind<T>, ref: Ref, change: (old: T) => Given, options: WriteOptions) {
    return this.#write(kind, (table) => {
      if (options.subresource && !kind.statusSubresource) throw notFound(kind, ref.name);
      const old = latest(table, ref) as T;
      const given = change(old);
      const { name = ref.name, resourceVersion } = given.metadata ?? {};
      if (name !== ref.name) throw badRequest(`the name of ${kind.kind} "${ref.name}" cannot be changed`);
      if (resourceVersion && resourceVersion !== old.metadata.resourceVersion)
        throw conflict(kind, name, MODIFIED);
      const updated = this.#gate.updated(kind, given, old, options) as T;
      return updated === old || options.dryRun ? updated : this.#store(table, updated);
    });
  }

  /** `delete`, which also gives the object's last state and whether it is gone. */
  remove<T extends KubeObject>(kind: Kind<T>, ref: Ref, options: RemoveOptions<T> = {}) {
    return this.#write(kind, (table) => {
      const old = latest(table, ref) as T;
      checkPreconditions(kind, old, options.preconditions);
      if (table === this.#namespaces && ref.name === DEFAULT_NAMESPACE) {
        throw notAllowed(`namespaces "${ref.name}" is forbidden: this namespace may not be deleted`);
      }
      if (options.dryRun || options.onlyIf?.(old) === false) return { object: old, isGone: false };
      if (table === this.#namespaces) this.#empty(ref.name);
      const object = this.#delete(table, old, options) as T;
      return { object, isGone: !table.latest.get(old.metadata) };
    });
  }

  /** Throws a 400 for a selector that is malformed. */
  matcher(kind: Kind, scope: Scope): Matcher {
    return matcherFor(scoped(kind, scope), this.#ledger.table(kind).selectableFields);
  }

  /** An object's JSON, shared by all who ask for it soon after its write. */
  jsonOf(object: KubeObject): string {
    return this.#ledger.json.of(object);
  }

  /** Resolves once no write is under way, after which the journal may be closed. */
  async settled(): Promise<void> {
    for (let pending; (pending = this.#ledger.settled());) await pending.catch(() => {});
  }

  /** Even a refusal or a no-op may rest on a pending change, so every answer waits for what came before. */
  async #write<R>(kind: Kind, decide: (table: Table) => R): Promise<R> {
    try {
      const decided = decide(this.#ledger.table(kind));
      for (const pod of this.#scheduler?.reconsidered() ?? [])
        this.#ledger.put(this.#ledger.table(Pods), pod);
      return decided;
    } finally {
      await this.#ledger.settled();
    }
  }

  #placeOf({ kind, latest }: Table, metadata: Partial<ObjectMeta> = {}): Ref & Partial<ObjectMeta> {
    const namespace = kind.namespaced ? (metadata.namespace ?? "") : undefined;
    if (namespace !== undefined) this.#checkOpen(kind, namespace);
    if (metadata.resourceVersion)
      throw badRequest("resourceVersion should not be set on objects to be created");
    const prefix = metadata.generateName;
    const isTaken = (name: string) => latest.get({ namespace, name }) !== undefined;
    const name =
      metadata.name || (typeof prefix === "string" && prefix && generateName(prefix, this.#random, isTaken));
    return { name: name || "", namespace, generateName: prefix || undefined };
  }

  #checkOpen(kind: Kind, name: string): void {
    const namespace = this.#namespaces.latest.get({ name });
    if (!namespace) throw notFound(Namespaces, name);
    if (!isDeleting(namespace)) return;
    const why = `unable to create new content in namespace ${name} because it is being terminated`;
    throw notAllowed(`${kind.plural} is forbidden: ${why}`);
  }

  #identity(place: Ref): ObjectMeta {
    const uid = newUid(this.#random, this.#ledger.nextVersion);
    return {
      ...place,
      uid,
      resourceVersion: "",
      generation: 1,
      creationTimestamp: timestamp(this.#clock.now()),
    };
  }

  #delete(table: Table, old: KubeObject, options: DeleteOptions): KubeObject {
    const marked = markedForDeletion(table.kind, old, options, this.#clock.now());
    if (this.#canGo(table, marked)) return this.#drop(table, old);
    return sameJson(marked, old) ? old : this.#ledger.put(table, marked);
  }

  #store<T extends KubeObject>(table: Table, object: T): T {
    return this.#canGo(table, object)
      ? this.#drop(table, object)
      : this.#ledger.put(table, object, FROM_CLIENT);
  }

  #canGo(table: Table, object: KubeObject): boolean {
    if (!isReleased(object)) return false;
    if (table !== this.#namespaces) return true;
    return [...this.#ledger.tables.values()].every(({ latest }) => latest.count(object.metadata.name) === 0);
  }

  /** A terminating namespace goes with its last object. */
  #drop<T extends KubeObject>(table: Table, object: T): T {
    const last = this.#ledger.remove(table, object);
    const namespace = this.#namespaces.latest.get({ name: object.metadata.namespace ?? "" });
    if (namespace && this.#canGo(this.#namespaces, namespace))
      this.#ledger.remove(this.#namespaces, namespace);
    return last;
  }

  /** Shares a commit with the namespace's own deletion, so a crash cannot leave it half done. */
  #empty(namespace: string): void {
    for (const table of this.#ledger.tables.values()) {
      for (const object of table.latest.values(namespace)) this.#delete(table, object, {});
    }
  }

  /** Drops Events that are too old, and makes room for one more in `crowded`. Says whether any went. */
  #expireEvents(crowded?: string): boolean {
    const table = this.#ledger.table(Events);
    const versionBefore = this.#ledger.nextVersion;
    const cutoff = timestamp(this.#clock.now() - EVENT_LIFETIME_MS);
    const namespaces = crowded
      ? [crowded]
      : [...this.#namespaces.latest.values()].map(({ metadata }) => metadata.name);
    for (const namespace of namespaces) {
      for (const event of table.latest.values(namespace)) {
        const isFull = crowded && table.latest.count(namespace) >= EVENTS_PER_NAMESPACE_MAX;
        if (!isFull && event.metadata.creationTimestamp > cutoff) break;
        this.#drop(table, event);
      }
    }
    return this.#ledger.nextVersion > versionBefore;
  }
}

/** A namespace means nothing to a Node or a Namespace. */
function scoped<T extends { namespace?: string }>(kind: Kind, named: T): T {
  return kind.namespaced ? named : { ...named, namespace: undefined };
}

function latest(table: Table, ref: Ref): KubeObject {
  const object = table.latest.get(scoped(table.kind, ref));
  if (!object) throw notFound(table.kind, ref.name);
  return object;
}

function byName({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number {
  return compare(a.namespace ?? "", b.namespace ?? "") || compare(a.name, b.name);
}
