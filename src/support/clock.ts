export type Cancel = () => void;

/** Time is passed in, so that the real controllers can run under a simulated one. */
export interface Clock {
  /** Milliseconds since the epoch. It can jump; use `after` to measure a wait. */
  now(): number;
  /** A delay of 0 runs `action` once the I/O that is ready now has been handled. */
  after(delayMs: number, action: () => void): Cancel;
}

/** Uniform in [0, 1). */
export type Random = () => number;

/** `setTimeout` fires at once when given more than this. */
const TIMEOUT_MAX_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: Date.now,
  after(delayMs, action) {
    if (delayMs <= 0) {
      const immediate = setImmediate(action);
      return () => clearImmediate(immediate);
    }
    let cancelRest: Cancel | undefined;
    const timeout = setTimeout(
      delayMs > TIMEOUT_MAX_MS ? () => (cancelRest = this.after(delayMs - TIMEOUT_MAX_MS, action)) : action,
      Math.min(delayMs, TIMEOUT_MAX_MS),
    );
    return () => {
      clearTimeout(timeout);
      cancelRest?.();
    };
  },
};

/** Resolves after the delay, or as soon as `signal` aborts. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = () => {
      cancel();
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const cancel = clock.after(delayMs, wake);
    signal?.addEventListener("abort", wake);
  });
}

/** Doubles from `firstMs` with each failure after the first, up to `maxMs`. */
export function backoffMs(failures: number, firstMs: number, maxMs: number): number {
  return Math.min(maxMs, firstMs * 2 ** (failures - 1));
}

/** RFC 3339 in whole seconds, as Kubernetes stores its timestamps. */
export function timestamp(epochMs: number): string {
  return `${new Date(epochMs).toISOString().slice(0, -5)}Z`;
}

/** RFC 3339 with six decimals, which is the only form that a Lease takes. */
export function microTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace("Z", "000Z");
}
