// Stores a game's edits exactly once. Every write is guarded by the version that it was computed from, and
// leaves a receipt on the object: when an answer is lost, the next version seen tells whether the write landed.
import type { Store } from "../control/store.ts";
import { ApiError, isConflict, isNotFound } from "../resources/api-error.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers } from "../resources/kinds.ts";
import { isNewerVersion, type Ref, withMetadata } from "../resources/meta.ts";
import { Annotation } from "../resources/names.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { backoffMs, type Cancel, type Clock, type Random, timestamp } from "../support/clock.ts";
import type { Log } from "../support/log.ts";
import { mergeDiff } from "./merge-diff.ts";
import { type Edit, type Entry, PendingEdits } from "./pending-edits.ts";

/** All that the SDK's account may do, besides watching. */
export type SdkStore = Pick<Store, "list" | "patch">;

export interface WriteQueueOptions {
  store: SdkStore;
  clock: Clock;
  random: Random;
  log: Log;
  /** The least time between two writes that no caller waits for. */
  writeGapMs: number;
  /** Hears of each newer stored version. */
  onChange: (server: GameServer) => void;
  /** Hears of an edit that the game took for done, and that can never be stored. */
  onBrokenPromise: (error: RpcError) => void;
}

export const PATIENCE_MS = 2000;
export const PENDING_MAX = 10_000;
const RETRY_FIRST_MS = 50;
const RETRY_MAX_MS = 2000;
/** The store will never take this content, however often it is asked. */
const CONTENT_REFUSALS = new Set([400, 413, 422]);

export const scopeOf = ({ namespace, name }: Ref) => ({ namespace, fieldSelector: `metadata.name=${name}` });

export class WriteQueue {
  readonly #options: WriteQueueOptions;
  readonly #pending: PendingEdits;
  /** Tells our receipts from those of an earlier process. */
  readonly #receiptPrefix: string;
  #waitingCallers = 0;
  #draining: Promise<void> | undefined;
  #endPause: (() => void) | undefined;
  #endGap: Cancel | undefined;
  /** A caller has waited in vain, so the next ones are answered at once. */
  #isStalled = false;
  /** A write based on this version went unanswered, and may still land. */
  #versionInDoubt: string | undefined;
  /** Edits up to here are written one at a time, to find the one that the store refuses. */
  #suspectThrough = 0;
  #isGone = false;
  #isClosed = false;

  constructor(stored: GameServer, options: WriteQueueOptions) {
    this.#options = options;
    this.#pending = new PendingEdits(stored);
    this.#receiptPrefix = `${options.random().toString(36).slice(2)}-`;
  }

  get stored(): GameServer {
    return this.#pending.stored;
  }

  get view(): GameServer {
    return this.#pending.view;
  }

  get isKeepingCaller(): boolean {
    return this.#waitingCallers > 0;
  }

  get isFull(): boolean {
    return this.#pending.size >= PENDING_MAX;
  }

  /** Queues an edit, or throws its refusal. A later edit with the same `key` replaces it. */
  post(edit: Edit, key?: string): void {
    this.#pending.promise(edit, key);
    this.#start();
  }

  /** Resolves to the edit's result once it is stored, or to its likely result once the wait is too long. */
  commit(edit: Edit): Promise<GameServer> {
    return new Promise((resolve, reject) => {
      const entry = this.#pending.propose(edit, (outcome) => {
        stopWaiting();
        this.#waitingCallers--;
        entry.answer = undefined;
        if (outcome instanceof RpcError) reject(outcome);
        else resolve(outcome);
      });
      const stopWaiting = this.#options.clock.after(this.#isStalled ? 0 : PATIENCE_MS, () => {
        this.#isStalled = true;
        if (entry.outcome instanceof RpcError) this.#pending.remove(entry);
        entry.answer?.(entry.outcome);
      });
      this.#waitingCallers++;
      this.#start();
    });
  }

  /** Takes in a version from a watch or a reply; undefined if the server no longer exists. */
  observe(server: GameServer | undefined): void {
    const { uid, resourceVersion } = this.stored.metadata;
    if (this.#isGone) return;
    if (server && !isNewerVersion(server.metadata.resourceVersion, resourceVersion)) return;
    if (server?.metadata.uid === uid) {
      const receipt = server.metadata.annotations?.[Annotation.sdkReceipt];
      if (receipt?.startsWith(this.#receiptPrefix)) {
        this.#settleThrough(Number(receipt.slice(this.#receiptPrefix.length)));
      }
      this.#pending.rebase(server);
      this.#options.onChange(server);
    } else {
      this.#isGone = true;
      const metadata = { deletionTimestamp: timestamp(this.#options.clock.now()), ...this.stored.metadata };
      this.#pending.rebase({ ...this.stored, metadata });
    }
    this.#endPause?.();
  }

  /** Writes what is pending, for up to `timeoutMs`, and stops. Resolves to the number of edits left over. */
  async close(timeoutMs: number): Promise<number> {
    this.#endGap?.();
    this.#options.writeGapMs = 0;
    this.#start();
    this.#endPause?.();
    await new Promise<void>((resolve) => {
      const cancel = this.#options.clock.after(timeoutMs, resolve);
      void Promise.resolve(this.#draining).then(cancel).then(resolve);
    });
    this.#isClosed = true;
    this.#endPause?.();
    return this.#pending.size;
  }

  get #isDue(): boolean {
    const isHeld = this.#endGap && !this.isKeepingCaller;
    return this.#pending.size > 0 && !isHeld && !this.#isClosed;
  }

  #start(): void {
    if (this.#isDue) this.#draining ??= this.#drain();
  }

  async #drain(): Promise<void> {
    let failures = 0;
    do {
      const base = this.stored;
      try {
        await this.#write(base);
        failures = 0;
      } catch (error) {
        await this.#recover(error, base, ++failures);
      }
    } while (this.#isDue);
    this.#draining = undefined;
  }

  async #write(base: GameServer): Promise<void> {
    const entries = this.#pending.entries();
    const isIsolating = (entries[0]?.sequence ?? 0) <= this.#suspectThrough;
    const batch = isIsolating ? entries.slice(0, 1) : entries;
    const through = batch.at(-1)?.sequence ?? 0;
    if (this.#isGone) return this.#settleThrough(through);

    const { resourceVersion } = base.metadata;
    const wanted = batch.reduce((last, { outcome }) => (outcome instanceof RpcError ? last : outcome), base);
    // An empty patch stores nothing and wakes no watcher, yet its guard proves that `base` is current.
    // It would not shut out a write that is still in doubt, though.
    const isEmpty = mergeDiff(base, wanted) === undefined && this.#versionInDoubt !== resourceVersion;
    const annotations = { [Annotation.sdkReceipt]: this.#receiptPrefix + through };
    const patch = (
      isEmpty ? {} : mergeDiff(base, withMetadata(wanted, { annotations }))
    ) as Partial<GameServer>;
    const isUnhurried = batch.some(({ answer }) => !answer);
    try {
      const guarded = { ...patch, metadata: { ...patch.metadata, resourceVersion } };
      const reply = await this.#options.store.patch(GameServers, base.metadata, guarded);
      // Outcomes that were worked out anew from a later version have yet to be proved.
      if (this.stored === base) this.#settleThrough(through);
      this.observe(reply);
      if (isUnhurried && !isIsolating) this.#beginGap();
    } catch (error) {
      if (!(error instanceof ApiError) || error.code >= 500) this.#versionInDoubt = resourceVersion;
      if (!(error instanceof ApiError) || !CONTENT_REFUSALS.has(error.code)) throw error;
      if (batch.length > 1) this.#suspectThrough = through;
      else if (this.stored === base) this.#refuse(batch, new RpcError(Code.InvalidArgument, error.message));
      this.#pending.rebase(this.stored);
    }
  }

  /** Waits for the watch to bring a newer version, and asks for one if it does not. */
  async #recover(error: unknown, base: GameServer, failures: number): Promise<void> {
    const { store, clock, log } = this.#options;
    if (isNotFound(error)) return this.observe(undefined);
    if (!isConflict(error) && failures % 30 === 1)
      log.warn("cannot write the GameServer; retrying", { error });
    if (this.stored !== base || this.#isClosed) return;
    await new Promise<void>((resolve) => {
      const delayMs = backoffMs(isConflict(error) ? 1 : failures, RETRY_FIRST_MS, RETRY_MAX_MS);
      const cancel = clock.after(delayMs, resolve);
      this.#endPause = () => {
        cancel();
        resolve();
      };
    });
    this.#endPause = undefined;
    if (this.stored !== base || !isConflict(error)) return;
    await store.list(GameServers, scopeOf(base.metadata)).then(
      ({ items }) => this.observe(items[0]),
      (cause) => log.debug("cannot read the GameServer", { error: cause }),
    );
  }

  #beginGap(): void {
    const { clock, writeGapMs } = this.#options;
    if (writeGapMs === 0 || this.#endGap) return;
    const end = () => {
      cancel();
      this.#endGap = undefined;
      this.#start();
    };
    const cancel = clock.after(writeGapMs, end);
    this.#endGap = end;
  }

  #settleThrough(sequence: number): void {
    for (const entry of this.#pending.entries()) {
      if (entry.sequence > sequence) break;
      this.#settle(entry, entry.outcome);
    }
  }

  #refuse(entries: Entry[], error: RpcError): void {
    const queued = new Set(this.#pending.entries());
    for (const entry of entries) if (queued.has(entry)) this.#settle(entry, error);
  }

  #settle(entry: Entry, outcome: Entry["outcome"]): void {
    this.#isStalled = false;
    this.#pending.remove(entry);
    if (entry.answer) entry.answer(outcome);
    else if (outcome instanceof RpcError) this.#options.onBrokenPromise(outcome);
  }
}
