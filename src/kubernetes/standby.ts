import type { Allocate } from "../allocation/allocate.ts";

interface Running {
  stop: AbortController;
  started: Promise<Allocate>;
  allocate?: Allocate;
}

const IDLE_MS = 60_000;

/** An allocator that runs only while it is needed, so that replicas which merely forward cost no watch or cache. */
export class Standby {
  #running: Running | undefined;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly start: (signal: AbortSignal) => Promise<Allocate>) {}

  readonly allocate: Allocate = async (request, call) => {
    const running = this.#acquire();
    try {
      return await (running.allocate ?? (await running.started))(request, call);
    } finally {
      this.#release();
    }
  };

  keepWarmUntil(signal: AbortSignal): void {
    this.#acquire();
    signal.addEventListener("abort", () => this.#release());
  }

  stop(): void {
    this.#running?.stop.abort();
    this.#running = undefined;
  }

  #acquire() {
    this.#users++;
    clearTimeout(this.#idleTimer);
    if (this.#running) return this.#running;
    const stop = new AbortController();
    const running: Running = {
      stop,
      started: this.start(stop.signal).then((allocate) => (running.allocate = allocate)),
    };
    return (this.#running = running);
  }

  #release(): void {
    if (--this.#users === 0) this.#idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
  }
}
