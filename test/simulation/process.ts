// One simulated process: its own view of time, and an unreliable network between it and the store.
import { Context } from "../../src/control/context.ts";
import { ApiError } from "../../src/resources/api-error.ts";
import { sleep } from "../../src/support/clock.ts";

/** The chance of each fault, for a request or a watch event. */
export const NO_FAULTS = {
  refusal: 0,
  lostAnswer: 0,
  stall: 0,
  watchBreak: 0,
  watchExpiry: 0,
  watchStall: 0,
};

const LATENCY_MAX_MS = 10;
const STALL_MAX_MS = 3000;
const never = new Promise(() => {});

export class SimulatedProcess {
  readonly #life = new AbortController();
  /** Added to the time that this process reads. */
  skewMs = 0;

  /** `sabotage` may replace the store's methods, to take a guard away. */
  constructor(
    private readonly world,
    sabotage = (store) => store,
  ) {
    const { clock, settings, log, random } = world;
    const store = sabotage(world.store.asOwner());
    const request =
      (method) =>
      (...args) =>
        this.#request(() => store[method](...args));
    this.context = new Context({
      settings,
      log,
      random,
      signal: this.#life.signal,
      clock: {
        now: () => clock.now() + this.skewMs,
        after: (delayMs, action) => clock.after(delayMs, () => this.isAlive && action()),
      },
      store: {
        ...Object.fromEntries(
          ["get", "list", "create", "update", "patch", "delete"].map((method) => [method, request(method)]),
        ),
        watch: (...args) => this.#watch(store, ...args),
      },
    });
  }

  get isAlive() {
    return !this.#life.signal.aborted;
  }

  /** What it has sent may still land, and no answer reaches it. */
  crash() {
    this.#life.abort();
  }

  #happens(fault) {
    const chance = this.world.faults[fault];
    return chance > 0 && this.world.random() < chance;
  }

  #delayMs(stall = "stall") {
    return this.world.random() * (this.#happens(stall) ? STALL_MAX_MS : LATENCY_MAX_MS);
  }

  async #request(send) {
    const { clock } = this.world;
    if (!this.isAlive) return never;
    const isRefused = this.world.isStoreDown || this.#happens("refusal");
    const outcome = sleep(clock, this.#delayMs()).then(() => {
      if (isRefused) throw new Error("connection refused");
      return send();
    });
    const settled = Promise.allSettled([outcome]);
    // The caller of a lost answer gives up in its own time, which may be before the request has even arrived.
    const isLost = this.#happens("lostAnswer");
    if (!isLost) await settled;
    await sleep(clock, this.#delayMs());
    if (!this.isAlive) return never;
    if (isLost) throw new Error("the request timed out");
    return outcome;
  }

  #watch(store, kind, options, onEvent) {
    const { clock } = this.world;
    const cut = new AbortController();
    let deliveredAt = 0;
    return new Promise((resolve, reject) => {
      const end = (error?) => {
        cut.abort();
        options.signal.removeEventListener("abort", onAbort);
        this.world.watches.delete(end);
        if (error) reject(error);
        else resolve();
      };
      const onAbort = () => end();
      if (this.world.isStoreDown) return end(new Error("connection refused"));
      options.signal.addEventListener("abort", onAbort);
      this.world.watches.add(end);
      const deliver = (event) => {
        if (cut.signal.aborted) return;
        if (this.#happens("watchBreak")) end(new Error("the watch was cut"));
        else if (this.#happens("watchExpiry")) end(new ApiError(410, "Expired", "too old"));
        else onEvent(event);
      };
      store
        .watch(kind, { ...options, signal: cut.signal }, (event) => {
          // Times are fractions, so only a real gap keeps two events in their order.
          deliveredAt = Math.max(deliveredAt + 0.01, clock.now() + this.#delayMs("watchStall"));
          clock.after(deliveredAt - clock.now(), () => deliver(event));
        })
        .catch(end);
    });
  }
}
