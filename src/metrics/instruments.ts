import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Clock } from "../support/clock.ts";
import type { Int64 } from "../support/int64.ts";
import type { Definition } from "./definitions.ts";

export type Labels<Label extends string> = Record<Label, string>;

/** Sets a gauge, adds to a counter or observes in a histogram. */
export type Recorder<Label extends string> = (labels: Labels<Label>, value: Int64) => void;

export type Recorders<Table> = {
  [Key in keyof Table]: Table[Key] extends Definition<infer Label> ? Recorder<Label> : never;
};

/** The label value for "no such thing", as in Agones. */
export const NONE = "none";

/** A counter or histogram series is dropped after this long unless it is recorded to or kept. */
export const RETENTION_MS = 3_600_000;
/** In one counter or histogram. Past it, the half recorded to longest ago is dropped. */
export const SERIES_MAX = 20_000;

interface Instrument {
  record: Recorder<string>;
  /** Runs before each scrape. */
  prune(isKept: IsKept): void;
}

type IsKept = (labels: Partial<Labels<string>>) => boolean;

/** The metrics of one table. Gauges last for one scrape, so what has gone is never reported. */
export class Instruments<Table extends Record<string, Definition>> {
  readonly record: Recorders<Table>;
  readonly #registry = new Registry();
  readonly #instruments: Instrument[] = [];

  constructor(table: Table, clock: Clock) {
    const recorders = Object.entries(table).map(([key, definition]) => {
      const create = definition.type === "gauge" ? snapshot : cumulative;
      const instrument = create(definition, this.#registry, clock);
      this.#instruments.push(instrument);
      return [key, instrument.record];
    });
    this.record = Object.fromEntries(recorders);
  }

  /** `measure` records the gauges. */
  scrape(measure: () => void, isKept: IsKept = () => false): Promise<string> {
    for (const instrument of this.#instruments) instrument.prune(isKept);
    measure();
    return this.#registry.metrics();
  }
}

function snapshot({ name, help, labels: labelNames }: Definition, registry: Registry): Instrument {
  const gauge = new Gauge({ name, help, labelNames, registers: [registry] });
  return { record: (labels, value) => gauge.set(labels, Number(value)), prune: () => gauge.reset() };
}

function cumulative(definition: Definition, registry: Registry, clock: Clock): Instrument {
  const { name, help, labels: labelNames, buckets } = definition;
  const options = { name, help, labelNames, registers: [registry] };
  const metric = buckets ? new Histogram({ ...options, buckets }) : new Counter(options);
  const series = new Map<string, { labels: Labels<string>; at: number }>();

  const dropWhere = (isDropped: (labels: Labels<string>, at: number) => boolean) => {
    for (const [key, { labels, at }] of series) {
      if (isDropped(labels, at) && series.delete(key)) metric.remove(labels);
    }
  };
  const dropOlderHalf = () => {
    const byAge = [...series.values()].sort((a, b) => a.at - b.at);
    const older = new Set(byAge.slice(0, SERIES_MAX / 2).map(({ labels }) => labels));
    dropWhere((labels) => older.has(labels));
  };

  return {
    record(labels, value) {
      const key = labelNames.map((label) => labels[label]).join("\n");
      if (series.size >= SERIES_MAX && !series.has(key)) dropOlderHalf();
      series.set(key, { labels, at: clock.now() });
      if (metric instanceof Counter) metric.inc(labels, Number(value));
      else metric.observe(labels, Number(value));
    },
    prune: (isKept) => dropWhere((labels, at) => clock.now() - at > RETENTION_MS && !isKept(labels)),
  };
}
