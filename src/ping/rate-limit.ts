/** Past it, the sources heard from longest ago are forgotten. */
export const SOURCES_MAX = 100_000;
/** An idle bucket is full again after this long, so there is nothing to remember about it. */
const REFILL_MS = 1000;

interface Bucket {
  tokens: number;
  at: number;
}

/** A token bucket for each source: `perSecond` steadily, and as many at once. */
export class RateLimit {
  // Two generations, so that forgetting costs no scan: the older one is dropped whole.
  #young = new Map<string, Bucket>();
  #old = new Map<string, Bucket>();
  #turnedAt = -Infinity;

  constructor(private readonly perSecond: number) {}

  get size(): number {
    return this.#young.size + this.#old.size;
  }

  allows(source: string, now: number): boolean {
    if (Math.abs(now - this.#turnedAt) >= REFILL_MS || this.#young.size >= SOURCES_MAX / 2) {
      [this.#old, this.#young, this.#turnedAt] = [this.#young, new Map(), now];
    }
    const last = this.#young.get(source) ?? this.#old.get(source) ?? { tokens: this.perSecond, at: now };
    const earned = (Math.max(0, now - last.at) * this.perSecond) / REFILL_MS;
    const tokens = Math.min(this.perSecond, last.tokens + earned);
    const isAllowed = tokens >= 1;
    this.#young.set(source, { tokens: isAllowed ? tokens - 1 : tokens, at: now });
    return isAllowed;
  }
}
