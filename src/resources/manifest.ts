// YAML or JSON text to values that mean what they mean to kubectl, with the line that each field came from.
import { Composer, type CST, Lexer, LineCounter, Parser } from "yaml";
import { isRecord } from "../support/json.ts";
import { DEPTH_MAX, type Limits, type Reporter, ValueBuilder } from "./yaml-values.ts";

export class ManifestError extends Error {
  constructor(
    readonly line: number,
    readonly why: string,
  ) {
    super(`line ${line}: ${why}`);
  }
}

export interface ManifestDocument {
  /** Integers that a number would round are bigints. */
  value: unknown;
  /** The line of a field, named as in a `Cause`; for one that is absent, that of its nearest parent. */
  lineOf: (field?: string) => number;
}

export interface ReadOptions extends Partial<Limits> {
  /** Hears of values that may not mean what their author meant, such as `no` or `010`. */
  onWarning?: (line: number, message: string) => void;
}

export const FILE_LIMITS: Limits = { bytesMax: 8 * 1024 * 1024, valuesMax: 200_000 };
/** Indentation, punctuation and comments are tokens too. */
const TOKENS_PER_VALUE = 5;

/** Each document that is not empty. Throws a `ManifestError` for text that is malformed or past the limits. */
export function readDocuments(given: string, options: ReadOptions = {}): ManifestDocument[] {
  // In YAML a lone CR ends a line too, which the library overlooks.
  const text = given.replaceAll(/\r(?!\n)/g, "\n");
  const limits = { ...FILE_LIMITS, ...options };
  if (Buffer.byteLength(text) > limits.bytesMax)
    throw new ManifestError(1, `larger than ${limits.bytesMax} bytes`);
  const lines = new LineCounter();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  const reporter: Reporter = {
    refuse(offset, why) {
      const line = lineAt(offset);
      const hasOddSpace = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]).includes("\u00A0");
      throw new ManifestError(line, hasOddSpace ? `${why}; this line holds a non-breaking space` : why);
    },
    warn: (offset, message) => options.onWarning?.(lineAt(offset), message),
  };

  const builder = new ValueBuilder(limits, reporter);
  // The builder gives scalars their types and finds repeated keys, which the library does in quadratic time.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, resolveKnownTags: false });
  const documents: ManifestDocument[] = [];
  for (const { contents, errors } of composer.compose(boundedTokens(text, lines, limits, reporter), true)) {
    if (errors[0]) reporter.refuse(errors[0].pos[0], errors[0].message);
    const value = builder.document(contents);
    if (value === null) continue;
    const start = contents?.range[0] ?? 0;
    documents.push({
      value,
      lineOf: (field = "") => lineAt(offsetOf(builder.offsets, value, field) ?? start),
    });
  }
  return documents;
}

/** Like `readDocuments`, but a `List` gives way to its items. */
export function readManifest(text: string, options?: ReadOptions): ManifestDocument[] {
  return readDocuments(text, options).flatMap(unpack);
}

function unpack(document: ManifestDocument): ManifestDocument[] {
  const { value } = document;
  if (!isRecord(value) || !String(value.kind).endsWith("List") || !Array.isArray(value.items))
    return [document];
  return value.items.flatMap((item: unknown, i) =>
    unpack({ value: item, lineOf: (field = "") => document.lineOf(`items[${i}].${field}`) }),
  );
}

/** Feeds the parser by hand, so as to stop at a limit and not after building the whole tree. */
function* boundedTokens(
  text: string,
  lines: LineCounter,
  limits: Limits,
  reporter: Reporter,
): Iterable<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  let tokensLeft = limits.valuesMax * TOKENS_PER_VALUE;
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === "error") reporter.refuse(token.offset, token.message);
      yield token;
    }
    // Besides the collections, the stack holds the document and a scalar.
    if (parser.stack.length > DEPTH_MAX + 2)
      reporter.refuse(parser.offset, `nested more than ${DEPTH_MAX} levels deep`);
    if (--tokensLeft < 0) reporter.refuse(parser.offset, `more than ${limits.valuesMax} values`);
  }
  yield* parser.end();
}

/** Keys may hold dots and brackets, so the path is matched against the keys that are there, longest first. */
function offsetOf(offsets: ValueBuilder["offsets"], parent: unknown, field: string): number | undefined {
  const path = field.replace(/^\./, "");
  const spelling = (key: string) => (path.startsWith("[") ? `[${key}]` : key);
  const isNextStep = (step: string) => path.startsWith(step) && /^($|[.[])/.test(path.slice(step.length));
  const [found] = [...(offsets.get(parent) ?? [])]
    .filter(([key]) => key !== "" && isNextStep(spelling(key)))
    .sort(([a], [b]) => b.length - a.length);
  if (!found) return undefined;
  const [key, offset] = found;
  const child = (parent as Record<string, unknown>)[key];
  return offsetOf(offsets, child, path.slice(spelling(key).length)) ?? offset;
}
