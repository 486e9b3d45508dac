// Leader election on a Lease, by the rules that Kubernetes' own components follow, so that it also excludes them.
import type { Context } from "../control/context.ts";
import { Watched } from "../control/watched.ts";
import { isAlreadyExists, isConflict } from "../resources/api-error.ts";
import type { Lease } from "../resources/core.ts";
import { Leases, typeOf } from "../resources/kinds.ts";
import type { Ref } from "../resources/meta.ts";
import { microTime, sleep } from "../support/clock.ts";

export interface ElectionOptions {
  lease: Ref;
  identity: string;
  leaseSeconds: number;
  /** While this says no, the Lease is neither taken nor kept. */
  isEligible?: () => boolean;
  /** Called for each term. Its signal aborts when the term is over. */
  lead(term: AbortSignal): void;
}

/** A leader stops after this share of its Lease, which leaves the rest for its last writes and for clock drift. */
const SAFE_SHARE = 2 / 3;
const RENEWALS_PER_LEASE = 5;
const CHECK_INTERVAL_MS = 100;
const RETRY_MS = 500;

/** All times are this process's own monotonic ones. The holder's clock is never trusted. */
export class Election {
  readonly #lease: Watched<Lease>;
  #changedAt = performance.now();
  #renewedAt = -Infinity;
  #term: AbortController | undefined;
  readonly #resigned = new AbortController();
  readonly #campaign: Promise<void>;

  constructor(
    private readonly context: Context,
    private readonly options: ElectionOptions,
  ) {
    this.#lease = new Watched(context, Leases, options.lease);
    this.#lease.subscribe(() => (this.#changedAt = performance.now()));
    const guard = setInterval(() => this.isLeading || this.#endTerm(), CHECK_INTERVAL_MS);
    this.#campaign = this.#run().finally(() => clearInterval(guard));
  }

  get synced(): Promise<void> {
    return this.#lease.synced;
  }

  /** Safe to ask just before a write, even after the process has been paused. */
  get isLeading(): boolean {
    const { identity, leaseSeconds, isEligible } = this.options;
    const isFresh = performance.now() - this.#renewedAt < leaseSeconds * 1000 * SAFE_SHARE;
    return isFresh && this.holder === identity && isEligible?.() !== false;
  }

  /** Undefined while the Lease is free or has run out. */
  get holder(): string | undefined {
    const { holderIdentity, leaseDurationSeconds = 0 } = this.#lease.current?.spec ?? {};
    return performance.now() - this.#changedAt < leaseDurationSeconds * 1000
      ? holderIdentity || undefined
      : undefined;
  }

  /** Ends the term and frees the Lease, so that a successor need not wait for it to run out. */
  async resign(): Promise<void> {
    this.#resigned.abort();
    await this.#campaign;
    this.#endTerm();
    const lease = this.#lease.current;
    if (lease?.spec?.holderIdentity !== this.options.identity) return;
    await this.#lease
      .update({ ...lease, spec: { ...lease.spec, holderIdentity: "" } })
      .catch((error) => this.context.log.warn("could not free the Lease", { error }));
  }

  async #run(): Promise<void> {
    const { clock, log } = this.context;
    const { identity, leaseSeconds, isEligible } = this.options;
    const { signal } = this.#resigned;
    await this.#lease.synced;
    while (!signal.aborted && !this.context.signal.aborted) {
      const isDue = performance.now() - this.#renewedAt >= (leaseSeconds * 1000) / RENEWALS_PER_LEASE;
      let pauseMs = CHECK_INTERVAL_MS;
      if (isDue && (this.holder ?? identity) === identity && isEligible?.() !== false) {
        await this.#take().catch(async (error) => {
          pauseMs = RETRY_MS;
          if (isConflict(error) || isAlreadyExists(error))
            await this.#lease.fetch(this.options.lease).catch(() => {});
          else log.warn(`cannot write Lease ${this.options.lease.name}`, { error });
        });
      }
      await sleep(clock, pauseMs, signal);
    }
  }

  async #take(): Promise<void> {
    const { identity, leaseSeconds, lease: ref } = this.options;
    const sentAt = performance.now();
    const known = this.#lease.current;
    const now = microTime(this.context.clock.now());
    const isNew = known?.spec?.holderIdentity !== identity;
    const handover = isNew && {
      acquireTime: now,
      leaseTransitions: (known?.spec?.leaseTransitions ?? -1) + 1,
    };
    const spec = {
      ...known?.spec,
      ...handover,
      holderIdentity: identity,
      leaseDurationSeconds: leaseSeconds,
      renewTime: now,
    };
    await (known
      ? this.#lease.update({ ...known, spec })
      : this.#lease.create({ ...typeOf(Leases), metadata: ref, spec }));
    // What was cached in a term that has lapsed may have been overtaken by another leader.
    if (!this.isLeading) this.#endTerm();
    this.#renewedAt = sentAt;
    if (this.#term || !this.isLeading || this.#resigned.signal.aborted) return;
    this.context.log.info(`leading, with Lease ${ref.name}`);
    this.#term = new AbortController();
    this.options.lead(this.#term.signal);
  }

  #endTerm(): void {
    if (this.#term) this.context.log.info("no longer leading");
    this.#term?.abort();
    this.#term = undefined;
  }
}
