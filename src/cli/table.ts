import { printable } from "./terminal.ts";

const GAP = 3;

/** Lays rows out in columns. Columns only ever widen, so that the rows of a watch line up with earlier ones. */
export class Table {
  readonly #widths: number[] = [];

  format(rows: readonly (readonly string[])[]): string {
    const cleaned = rows.map((row) => row.map(oneLine));
    for (const row of cleaned) {
      for (const [i, cell] of row.entries()) this.#widths[i] = Math.max(this.#widths[i] ?? 0, cell.length);
    }
    const pad = (cell: string, i: number) => cell.padEnd((this.#widths[i] ?? 0) + GAP);
    return cleaned.map((row) => row.map(pad).join("").trimEnd()).join("\n");
  }
}

/** A newline in a cell could pass for another row. */
export function oneLine(text: string): string {
  return printable(text).replace(/[\t\n]+/g, " ");
}
