import { type Note, normal, type Recorder, warning } from "../control/events.ts";
import type { GameServer } from "../resources/gameserver.ts";
import type { Gates } from "../resources/gates.ts";
import { Annotation } from "../resources/names.ts";
import { DEFAULT_SETTINGS } from "../resources/settings.ts";
import { allocationStamp, isBeforeReady, isInUse, type State } from "../resources/states.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { type Cancel, type Clock, type Random, systemClock } from "../support/clock.ts";
import { deferred } from "../support/deferred.ts";
import type { Log } from "../support/log.ts";
import { hasMissedPings, HealthMonitor } from "./health.ts";
import type { Edit } from "./pending-edits.ts";
import { readyWhenEmptied, Rooms } from "./rooms.ts";
import * as states from "./state-edits.ts";
import { Watchers } from "./watchers.ts";
import { PENDING_MAX, type SdkStore, WriteQueue } from "./write-queue.ts";

export interface SdkOptions {
  store: SdkStore;
  gates: Gates;
  log: Log;
  /** Default `native`. */
  mode?: states.Mode;
  /** Says that an earlier SDK server held this game's connection. A server past Ready implies it. */
  isRestart?: boolean;
  /** Stored along with Ready, so that no write for them has to follow it. */
  podIps?: string[];
  record?: Recorder;
  /** Hears that the game has been told that it holds its server, while the store does not say so yet. */
  onUnstoredHold?: () => void;
  /** The least time between two writes of labels, annotations or players. */
  writeGapMs?: number;
  listItemsMax?: number;
  clock?: Clock;
  random?: Random;
}

export const SDK_EVENT_SOURCE = "gameserver-sidecar";
export const WRITE_GAP_MS = 500;
const FLUSH_TIMEOUT_MS = 5000;
/** A century: later dates would not fit RFC 3339. */
const RESERVE_SECONDS_MAX = 100 * 365 * 86_400;

/** What one game's SDK calls do, whichever protocol brought them. It is fed its GameServer through `observe`. */
export class SdkCore {
  readonly gates: Gates;
  readonly listItemsMax: number;
  readonly watchers = new Watchers<GameServer>();
  readonly health: HealthMonitor;

  readonly #options: SdkOptions;
  readonly #mode: states.Mode;
  readonly #clock: Clock;
  readonly #rooms = new Rooms();
  readonly #loaded = deferred<WriteQueue>();
  readonly #finished = deferred();
  #queue: WriteQueue | undefined;
  #requestedState: State | undefined;
  #cancelExpiry: Cancel | undefined;
  #isClosed = false;

  constructor(options: SdkOptions) {
    this.#options = options;
    this.#mode = options.mode ?? "native";
    this.#clock = options.clock ?? systemClock;
    this.gates = options.gates;
    this.listItemsMax = options.listItemsMax ?? DEFAULT_SETTINGS.listItemsMax;

    this.health = new HealthMonitor({
      clock: this.#clock,
      isExcused: () => this.#queue?.isKeepingCaller === true,
      onFailure: (edit) => this.#failHealth(edit),
    });
  }

  /** Resolves once the game has called Shutdown, or its server is in that state. */
  get finished(): Promise<void> {
    return this.#finished.promise;
  }

  get hasAskedForState(): boolean {
    return this.#requestedState !== undefined;
  }

  /** Takes in each version of the GameServer, in any order; undefined once it is gone. */
  observe(server: GameServer | undefined): void {
    if (this.#isClosed) return;
    if (this.#queue) this.#queue.observe(server);
    else if (server) this.#load(server);
  }

  /** Answers a liveness probe. It fails only once the reason is stored, as the kubelet then kills the game. */
  probe(): boolean {
    this.health.begin("probe");
    return !this.#queue || !hasMissedPings(this.#queue.stored);
  }

  async stored(): Promise<GameServer> {
    return (await this.#loaded.promise).stored;
  }

  /** The stored server with the game's pending changes. */
  async view(): Promise<GameServer> {
    return (await this.#loaded.promise).view;
  }

  async ready(): Promise<void> {
    const result = await this.#changeState("Ready", (seen) =>
      states.ready(this.#mode, this.#rooms.takenSince(seen), this.#options.podIps ?? []),
    );
    if (result.status.state === "Allocated") {
      this.#options.log.info("Ready was ignored, as the server holds a newer allocation");
    }
  }

  async allocate(): Promise<void> {
    await this.#changeState("Allocated", () =>
      states.allocate(this.#mode, allocationStamp(this.#clock.now())),
    );
  }

  /** For good, unless `seconds` is above 0. */
  async reserve(seconds: number): Promise<void> {
    await this.#changeState("Reserved", (seen) => {
      const until = new Date(this.#clock.now() + Math.min(seconds, RESERVE_SECONDS_MAX) * 1000);
      return states.reserve(
        this.#mode,
        seconds > 0 ? until.toISOString() : null,
        this.#rooms.takenSince(seen),
      );
    });
  }

  async shutdown(): Promise<void> {
    await this.#changeState("Shutdown", () => states.shutdown(this.#mode));
    this.#finished.resolve();
  }

  /** Allocations change counters and lists too, so only the store can say whether this change fits. */
  async changeTally(name: string, edit: Edit): Promise<GameServer> {
    const queue = await this.#loaded.promise;
    requireRoom(queue);
    const result = await queue.commit(readyWhenEmptied(edit, this.#mode));
    this.#rooms.noteChange(name, result);
    return result;
  }

  /** Queues a change that only the game makes, and gives the view from just before it. */
  async post(edit: Edit, key?: string): Promise<GameServer> {
    const queue = await this.#loaded.promise;
    const before = queue.view;
    requireRoom(queue);
    queue.post(edit, key);
    return before;
  }

  /** Stops the timers and writes what is pending. */
  async close(timeoutMs = FLUSH_TIMEOUT_MS): Promise<void> {
    this.#isClosed = true;
    this.health.stop();
    this.#cancelExpiry?.();
    const count = await this.#queue?.close(timeoutMs);
    if (count) this.#options.log.error("the store did not take the game's last changes", { count });
  }

  #load(server: GameServer): void {
    const { store, log, random = Math.random, writeGapMs = WRITE_GAP_MS, isRestart } = this.#options;
    const queue = new WriteQueue(server, {
      store,
      log,
      random,
      writeGapMs,
      clock: this.#clock,
      onChange: (changed) => this.#onChange(queue, changed),
      onBrokenPromise: ({ message }) => this.#report(queue.stored, warning("ChangeRefused", message)),
    });
    this.#queue = queue;
    this.health.configure(
      server,
      isRestart || !isBeforeReady(server) || server.status.state === "RequestReady",
    );
    this.#onChange(queue, server);
    this.#loaded.resolve(queue);
  }

  #onChange(queue: WriteQueue, server: GameServer): void {
    this.watchers.publish(server);
    if (this.#isClosed) return;
    this.#rooms.observe(server);
    if (server.status.state === "Shutdown") this.#finished.resolve();
    if (server.metadata.annotations?.[Annotation.gameStarted]) this.health.begin("start");
    this.#cancelExpiry?.();
    const expiry = states.expiryOf(server);
    if (expiry === undefined) return;
    this.#cancelExpiry = this.#clock.after(expiry - this.#clock.now(), () =>
      this.#commitOwn(queue, states.expire(this.#mode, expiry)),
    );
  }

  async #changeState(state: State, editFor: (seen: GameServer) => Edit) {
    const queue = await this.#loaded.promise;
    const before = queue.view;
    // A full queue must not keep a game from ending.
    if (state !== "Shutdown" || this.#requestedState === state) requireRoom(queue);
    this.#requestedState = state;
    const result = await queue.commit(editFor(before));
    if (isInUse(result) && !isInUse(queue.stored)) this.#options.onUnstoredHold?.();
    // Every server becomes Ready, so an Event for that would add a quarter to the writes of a scale-up.
    if (state !== "Ready" && result.status.state === state && before.status.state !== state) {
      this.#report(result, normal(state, `The game asked for state ${state}`));
    }
    return result;
  }

  #failHealth(edit: Edit): void {
    const queue = this.#queue;
    if (!queue || edit(queue.view, false) === queue.view) return;
    this.#commitOwn(queue, edit, (result) => {
      if (hasMissedPings(result))
        this.#report(result, warning("Unhealthy", "The game stopped sending health pings"));
    });
  }

  #commitOwn(queue: WriteQueue, edit: Edit, onStored?: (result: GameServer) => void): void {
    queue
      .commit(edit)
      .then(onStored, (error) => this.#options.log.error("cannot change the state", { error }));
  }

  #report(server: GameServer, note: Note): void {
    this.#options.log[note.type === "Warning" ? "warn" : "info"](note.message);
    this.#options.record?.(server, note);
  }
}

function requireRoom(queue: WriteQueue): void {
  if (queue.isFull)
    throw new RpcError(Code.ResourceExhausted, `${PENDING_MAX} changes already wait for the store`);
}
