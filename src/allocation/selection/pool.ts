// Every server as the allocator takes it to be, indexed so that a request neither scans nor sorts.
import type { AllocationSpec, Selector } from "../../resources/allocation.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { isDeleting } from "../../resources/meta.ts";
import { Annotation } from "../../resources/names.ts";
import type { Standing } from "../../resources/node-standing.ts";
import type { Random } from "../../support/clock.ts";
import { sameJson } from "../../support/json.ts";
import { misfitOf, shortfallOf } from "./match.ts";
import { NodeRanks } from "./node-ranks.ts";
import { termsOfSelector, termsOfServer } from "./terms.ts";
import { bestOf, broadened, keyOfQuery, type Query, queryOf, View } from "./view.ts";

/** Each change of a server updates the views that hang on its terms, so those are few. The least used goes. */
const VIEWS_PER_TERM_MAX = 64;
const VIEWS_MAX = 20_000;
/** Looking at this many servers one by one costs less than keeping a view of them. */
const FEW = 32;

interface Entry {
  server: GameServer;
  postings: Posting[];
}

interface Posting {
  term: string;
  entries: Set<Entry>;
  views: Set<KeptView>;
}

interface KeptView {
  key: string;
  view: View;
  postings: Posting[];
  usedAt: number;
}

export class Pool {
  readonly nodes = new NodeRanks();
  readonly #entries = new Map<string, Entry>();
  readonly #postings = new Map<string, Posting>();
  readonly #views = new Map<string, KeptView>();
  #uses = 0;

  constructor(
    private readonly random: Random,
    private readonly few = FEW,
  ) {}

  /** Undefined takes the server out. */
  set(key: string, given: GameServer | undefined): void {
    const server = given && isClosing(given) ? undefined : given;
    const known = this.#entries.get(key);
    const before = known?.server;
    if (before === server) return;
    this.nodes.track(before, server);
    if (known && server && haveSameTerms(known.server, server)) known.server = server;
    else {
      if (known) this.#remove(key, known);
      if (server) this.#add(key, server);
    }
    for (const { views } of this.#entries.get(key)?.postings ?? []) {
      for (const { view } of views) view.update(server?.metadata.name ?? "", server);
    }
  }

  setNode(name: string, standing: Standing | undefined): void {
    const was = this.nodes.standingOf(name);
    this.nodes.setStanding(name, standing);
    if (was !== this.nodes.standingOf(name)) for (const kept of this.#views.values()) this.#dropView(kept);
  }

  /** The first selector with any match wins. A node that is being emptied is used only when no other will do. */
  pick(namespace: string, spec: AllocationSpec): GameServer | undefined {
    let lastResort: GameServer | undefined;
    for (const selector of spec.selectors) {
      const found = this.#first(namespace, selector, spec);
      if (found && this.nodes.standingOf(found.status.nodeName) === "open") return found;
      lastResort ??= found;
      // A selector that names a running match asks for that match, wherever it is.
      if (lastResort && namesAMatch(selector)) return lastResort;
    }
    return lastResort;
  }

  /** The servers, in any state, that have the rarest of a selector's terms. */
  *near(namespace: string, selector: Selector): Iterable<GameServer> {
    for (const term of this.#rarestTerms(namespace, selector)) {
      for (const { server } of this.#postings.get(term)?.entries ?? []) yield server;
    }
  }

  /** Building a view goes over every candidate, so a selector gets its own only once the cheaper ways fail it. */
  #first(namespace: string, selector: Selector, spec: AllocationSpec): GameServer | undefined {
    const fits = (server: GameServer) => !misfitOf(server, selector) && !shortfallOf(server, spec);
    if (this.#sizeOf(this.#rarestTerms(namespace, selector)) <= this.few) {
      return bestOf([...this.near(namespace, selector)].filter(fits), spec, this.nodes, this.random);
    }
    const query = queryOf(namespace, selector, spec);
    const own = this.#used(query);
    if (own) return own.first(fits);
    const broad = broadened(query);
    let misses = 0;
    const found = (this.#used(broad) ?? this.#build(broad)).first(
      (server) => fits(server) || ++misses > this.few,
    );
    return misses <= this.few ? found : (this.#used(query) ?? this.#build(query)).first(fits);
  }

  #sizeOf(terms: string[]): number {
    return terms.reduce((sum, term) => sum + (this.#postings.get(term)?.entries.size ?? 0), 0);
  }

  #rarestTerms(namespace: string, selector: Selector): string[] {
    return termsOfSelector(namespace, selector).reduce((best, terms) =>
      this.#sizeOf(terms) <= this.#sizeOf(best) ? terms : best,
    );
  }

  #used(query: Query): View | undefined {
    const kept = this.#views.get(keyOfQuery(query));
    if (kept) kept.usedAt = ++this.#uses;
    return kept?.view;
  }

  #build(query: Query): View {
    const { namespace, selector } = query;
    const view = new View(query, this.nodes, this.random);
    for (const server of this.near(namespace, selector)) view.update(server.metadata.name, server);
    this.#keep(keyOfQuery(query), view, this.#rarestTerms(namespace, selector));
    return view;
  }

  #keep(key: string, view: View, terms: string[]): void {
    const leastUsed = (views: Iterable<KeptView>) => [...views].sort((a, b) => a.usedAt - b.usedAt);
    if (this.#views.size >= VIEWS_MAX) {
      for (const old of leastUsed(this.#views.values()).slice(0, VIEWS_MAX / 4)) this.#dropView(old);
    }
    for (const term of terms) {
      const views = this.#postings.get(term)?.views;
      const [oldest] = views && views.size >= VIEWS_PER_TERM_MAX ? leastUsed(views) : [];
      if (oldest) this.#dropView(oldest);
    }
    const kept = { key, view, postings: terms.map((term) => this.#posting(term)), usedAt: ++this.#uses };
    for (const { views } of kept.postings) views.add(kept);
    this.#views.set(key, kept);
  }

  #dropView(kept: KeptView): void {
    this.#views.delete(kept.key);
    for (const posting of kept.postings) {
      posting.views.delete(kept);
      this.#prune(posting);
    }
  }

  #add(key: string, server: GameServer): void {
    const entry = { server, postings: termsOfServer(server).map((term) => this.#posting(term)) };
    for (const { entries } of entry.postings) entries.add(entry);
    this.#entries.set(key, entry);
  }

  #remove(key: string, entry: Entry): void {
    this.#entries.delete(key);
    for (const posting of entry.postings) {
      for (const { view } of posting.views) view.update(entry.server.metadata.name, undefined);
      posting.entries.delete(entry);
      this.#prune(posting);
    }
  }

  #posting(term: string): Posting {
    let posting = this.#postings.get(term);
    if (!posting) this.#postings.set(term, (posting = { term, entries: new Set(), views: new Set() }));
    return posting;
  }

  #prune({ term, entries, views }: Posting): void {
    if (entries.size + views.size === 0) this.#postings.delete(term);
  }
}

function isClosing(server: GameServer): boolean {
  return isDeleting(server) || server.metadata.annotations?.[Annotation.podEnding] !== undefined;
}

function haveSameTerms(a: GameServer, b: GameServer): boolean {
  return sameJson(a.metadata.labels, b.metadata.labels) && sameJson(a.status.lists, b.status.lists);
}

function namesAMatch({ gameServerState, counters, lists = {} }: Selector): boolean {
  const bounds = Object.values(lists);
  const asksForRoom = counters !== undefined || bounds.length > 0;
  return (
    gameServerState === "Allocated" && (!asksForRoom || bounds.some(({ containsValue }) => containsValue))
  );
}
