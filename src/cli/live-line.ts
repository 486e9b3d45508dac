import { oneLine } from "./table.ts";

/** A status on standard error: redrawn in place on a terminal, and a line for each change in a log. */
export class LiveLine {
  readonly isLive = process.stderr.isTTY && process.env.TERM !== "dumb";
  #shown = "";

  show(text: string): void {
    const line = oneLine(text);
    if (line === this.#shown) return;
    this.#shown = line;
    // A line that wrapped could not be redrawn.
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(this.isLive ? `\r${line.slice(0, width)}\x1b[K` : `${line}\n`);
  }

  end(): void {
    if (this.isLive && this.#shown) process.stderr.write("\n");
  }
}
