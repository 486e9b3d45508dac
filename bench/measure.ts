export interface Figure {
  name: string;
  value: number;
  unit: "" | "ms" | "s" | "/s" | "µs" | "kB" | "MB";
}

export const figure = (name: string, value: number, unit: Figure["unit"] = ""): Figure => ({
  name,
  value,
  unit,
});

/** By nearest rank, so the result is always one of the values. */
export function percentile(values: number[], percent: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil((sorted.length * percent) / 100) - 1)] ?? NaN;
}

export function median(values: number[]): number {
  const negated = values.map((value) => -value);
  return (percentile(values, 50) - percentile(negated, 50)) / 2;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export interface Load<T> {
  results: T[];
  latenciesMs: number[];
  elapsedMs: number;
}

/** `clients` callers work through `calls` in order, each starting its next as soon as it has an answer. */
export async function drive<T>(calls: (() => Promise<T>)[], clients: number): Promise<Load<T>> {
  const results: T[] = [];
  const latenciesMs: number[] = [];
  const waiting = calls.values();
  const client = async () => {
    for (const call of waiting) {
      const startedAt = performance.now();
      results.push(await call());
      latenciesMs.push(performance.now() - startedAt);
    }
  };
  const totalMs = await elapsedMs(() => Promise.all(Array.from({ length: clients }, client)));
  return { results, latenciesMs, elapsedMs: totalMs };
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export async function medianMs(count: number, call: () => Promise<unknown>): Promise<number> {
  const calls = times(count, () => call);
  return median((await drive(calls, 1)).latenciesMs);
}

export const perSecond = (count: number, ms: number) => (count * 1000) / ms;
