import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { isRecord } from "../support/json.ts";
import { plainScalar, surprise } from "./yaml-scalars.ts";

export interface Limits {
  bytesMax: number;
  /** Keys, scalars and collections, each counted again wherever an alias repeats it. */
  valuesMax: number;
}

/** Far beyond a Fleet's, which is about 20 with its `managedFields`. */
export const DEPTH_MAX = 100;

/** Where the builder says what it finds. Places are offsets into the text. */
export interface Reporter {
  refuse(offset: number, why: string): never;
  warn(offset: number, message: string): void;
}

const TAG_PREFIX = "tag:yaml.org,2002:";
const TAGS_LIKE_PLAIN = new Set(
  ["int", "float", "bool", "null", "timestamp"].map((name) => TAG_PREFIX + name),
);
/** File modes are the one thing that people write in octal on purpose. */
const OCTAL_ON_PURPOSE = new Set(["mode", "defaultMode"]);

/** Turns YAML's syntax trees into plain values, within one budget, and remembers where each member was. */
export class ValueBuilder {
  /** For each object or array that was built, the offset of each key or index. */
  readonly offsets = new Map<unknown, Map<string, number>>();
  readonly #anchors = new Map<string, ParsedNode>();
  readonly #aliased = new Map<Alias, ParsedNode>();
  /** The outermost alias that is being expanded. */
  #expanding: Alias.Parsed | undefined;
  #values = 0;
  #length = 0;

  constructor(
    private readonly limits: Limits,
    private readonly reporter: Reporter,
  ) {}

  document(root: ParsedNode | null): unknown {
    this.#anchors.clear();
    return this.#value(root, 0);
  }

  #value(node: ParsedNode | null, depth: number, key = ""): unknown {
    if (!node) return null;
    this.#spend(node, depth);
    if (isAlias(node)) return this.#expand(node, depth, key);
    if (node.anchor && !this.#expanding) this.#anchors.set(node.anchor, node);
    if (isScalar(node)) return this.#scalar(node, key);
    return isMap(node) ? this.#object(node, depth + 1) : this.#array(node, depth + 1);
  }

  #spend(node: ParsedNode, depth: number): void {
    const { valuesMax, bytesMax } = this.limits;
    const refuse = (why: string) =>
      this.reporter.refuse(
        (this.#expanding ?? node).range[0],
        this.#expanding ? `${why} once aliases are expanded` : why,
      );
    if (isScalar(node)) this.#length += node.source.length;
    if (depth > DEPTH_MAX) refuse(`nested more than ${DEPTH_MAX} levels deep`);
    if (++this.#values > valuesMax) refuse(`more than ${valuesMax} values`);
    if (this.#length > bytesMax) refuse(`larger than ${bytesMax} bytes`);
  }

  /** Each use gets a copy of its own, so that changing one leaves the others alone. */
  #expand(alias: Alias.Parsed, depth: number, key: string): unknown {
    const target = this.#aliased.get(alias) ?? this.#anchors.get(alias.source);
    if (!target)
      return this.reporter.refuse(alias.range[0], `no anchor &${alias.source} comes before *${alias.source}`);
    this.#aliased.set(alias, target);
    const outer = this.#expanding;
    this.#expanding ??= alias;
    const value = this.#value(target, depth, key);
    this.#expanding = outer;
    return value;
  }

  #scalar({ source, type, tag, range: [offset] }: Scalar.Parsed, key: string): unknown {
    if (tag === `${TAG_PREFIX}binary`) return Buffer.from(source, "base64").toString();
    if (tag === `${TAG_PREFIX}str` || tag === "!" || (!tag && type !== "PLAIN")) return source;
    if (tag && !TAGS_LIKE_PLAIN.has(tag))
      this.reporter.refuse(offset, `unknown tag ${tag}; put text that starts with ! in quotes`);

    const value = plainScalar(source);
    if (Number.isNaN(value)) this.reporter.refuse(offset, `${source} is not a number that JSON can hold`);
    const doubt = !this.#expanding && !OCTAL_ON_PURPOSE.has(key) && surprise(source, value);
    if (doubt) this.reporter.warn(offset, doubt);
    return value;
  }

  #array({ items }: YAMLSeq.Parsed, depth: number): unknown[] {
    const array = items.map((item) => this.#value(item, depth));
    this.offsets.set(array, new Map(items.map((item, i) => [String(i), item.range[0]])));
    return array;
  }

  #object({ items }: YAMLMap.Parsed, depth: number): object {
    const members = new Map<string, unknown>();
    const offsets = new Map<string, number>();
    const written = new Set<string>();
    for (const { key: keyNode, value: valueNode } of items) {
      const offset = keyNode.range[0];
      const key = this.#key(keyNode, depth);
      const value = this.#value(valueNode, depth, key);
      if (key === "<<" && isScalar(keyNode) && keyNode.type === "PLAIN") {
        for (const merged of this.#merged(value, offset)) {
          if (written.has(merged.key))
            this.reporter.warn(offset, `<< replaces the "${merged.key}" above it; put << first to keep that`);
          members.set(merged.key, merged.value);
          offsets.set(merged.key, merged.offset);
        }
      } else {
        if (written.has(key))
          this.reporter.refuse(offset, `"${key}" is given twice; is a "---" or a "-" missing above?`);
        written.add(key);
        members.set(key, value);
        offsets.set(key, offset);
      }
    }
    const object = Object.fromEntries(members);
    this.offsets.set(object, offsets);
    return object;
  }

  #key(node: ParsedNode, depth: number): string {
    const key = this.#value(node, depth) as object | string | number | bigint | boolean | null;
    if (typeof key !== "object") return String(key);
    return this.reporter.refuse(
      node.range[0],
      "a key must be text; is this a template that was not rendered?",
    );
  }

  /** Last source first, so that the first to have a key wins. */
  *#merged(sources: unknown, at: number): Iterable<{ key: string; value: unknown; offset: number }> {
    for (const source of [sources].flat().reverse()) {
      if (!isRecord(source)) this.reporter.refuse(at, "<< takes a mapping or a list of mappings");
      for (const [key, value] of Object.entries(source as object)) {
        yield { key, value, offset: this.offsets.get(source)?.get(key) ?? at };
      }
    }
  }
}
