import { oneLine } from "../table.ts";
import { tell } from "../terminal.ts";

export interface Finding {
  severity: "error" | "warning";
  file: string;
  line?: number;
  field?: string;
  message: string;
}

interface Located {
  file: string;
  lineOf(field?: string): number;
}

/** What is wrong with some files, by file and then by line. */
export class Findings {
  readonly #byFile = new Map<string, Finding[]>();

  add(finding: Finding): void {
    const found = this.#byFile.get(finding.file);
    if (found) found.push(finding);
    else this.#byFile.set(finding.file, [finding]);
  }

  error(where: Located, field: string, message: string): void {
    this.add({ severity: "error", file: where.file, line: where.lineOf(field), field, message });
  }

  warning(where: Located, field: string, message: string): void {
    this.add({ severity: "warning", file: where.file, line: where.lineOf(field), field, message });
  }

  get all(): Finding[] {
    return [...this.#byFile.values()].flatMap((found) =>
      found.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)),
    );
  }

  count(severity: Finding["severity"]): number {
    return this.all.filter((finding) => finding.severity === severity).length;
  }

  /** Tells the user of those found since the last time, and throws `consequence` if any is an error. */
  settle(consequence: string): void {
    const isBroken = this.count("error") > 0;
    for (const finding of this.all) tell(formatFinding(finding));
    this.#byFile.clear();
    if (isBroken) throw new Error(consequence);
  }
}

/** As compilers write them, so that editors and CI link to the line. */
export function formatFinding({ severity, file, line, field, message }: Finding): string {
  return oneLine([line ? `${file}:${line}` : file, severity, field, message].filter(Boolean).join(": "));
}
