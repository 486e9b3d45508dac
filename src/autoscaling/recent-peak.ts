/** The largest of the values seen within a sliding window. */
export class RecentPeak {
  /** Oldest and largest first. A value with a later one at least as large can never be the peak again. */
  #candidates: { value: number; at: number }[] = [];

  add(value: number, now: number): void {
    this.#candidates = [...this.#candidates.filter((seen) => seen.value > value), { value, at: now }];
  }

  /** 0 if nothing was seen in the last `windowMs`. */
  within(windowMs: number, now: number): number {
    this.#candidates = this.#candidates.filter(({ at }) => now - at < windowMs);
    return this.#candidates[0]?.value ?? 0;
  }
}
