import { type Figure, median } from "./measure.ts";

/** One installation at one size. */
export interface Column {
  title: string;
  runs: Figure[][];
}

export interface Row {
  name: string;
  unit: Figure["unit"];
  /** For each column, the value from each run. */
  values: number[][];
  medians: number[];
}

export function summarise(columns: Column[]): Row[] {
  const units = new Map(columns.flatMap(({ runs }) => runs.flat()).map(({ name, unit }) => [name, unit]));
  return [...units].map(([name, unit]) => {
    const values = columns.map(({ runs }) =>
      runs.flat().flatMap((figure) => (figure.name === name ? figure.value : [])),
    );
    return { name, unit, values, medians: values.map(median) };
  });
}

const NUMBERS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function format(value: number, unit: Figure["unit"] = ""): string {
  if (!Number.isFinite(value)) return "–";
  return `${NUMBERS.format(value)}${unit === "" || unit === "/s" ? "" : " "}${unit}`;
}

/** With several columns, it adds the ratio of the first to the last. */
export function markdownTable(columns: Column[]): string {
  const titles = columns.map(({ title }) => title);
  const isComparison = columns.length > 1;
  const head = ["Figure", ...titles, ...(isComparison ? [`${titles[0]} ÷ ${titles.at(-1)}`] : [])];
  const body = summarise(columns).map(({ name, unit, medians }) => [
    name,
    ...medians.map((value) => format(value, unit)),
    ...(isComparison ? [format(Number(medians[0]) / Number(medians.at(-1)))] : []),
  ]);
  const rule = head.map((_, index) => (index === 0 ? "---" : "--:"));
  return [head, rule, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
