// What a new schema may do to objects that an earlier release stored.
import type { Schema } from "../../src/resources/schema.ts";

const LOWER_BOUNDS = ["minimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS = ["maximum", "maxLength", "maxItems", "maxProperties"];
const SHAPES = ["type", "format", "pattern"];

type Keywords = Record<string, unknown>;

/** One line for each way in which `now` would refuse or lose what `released` stored. */
export function* storageBreaks(released: Schema, now: Schema | undefined, path: string): Iterable<string> {
  if (!now) return yield `${path} was dropped`;
  const [was, is] = [released as Keywords, now as Keywords];
  const narrowed = [
    ...SHAPES.filter((key) => is[key] !== undefined && is[key] !== was[key]),
    ...LOWER_BOUNDS.filter((key) => Number(is[key] ?? -Infinity) > Number(was[key] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((key) => Number(is[key] ?? Infinity) < Number(was[key] ?? Infinity)),
    ...(was.nullable && !is.nullable ? ["nullable"] : []),
    ...(now.enum && !released.enum?.every((value) => now.enum?.includes(value)) ? ["enum"] : []),
  ];
  for (const key of narrowed) yield `${path} was narrowed in its ${key}`;

  for (const name of now.required?.filter((each) => !released.required?.includes(each)) ?? []) {
    const field = now.properties?.[name];
    if (field?.default === undefined || field.nullable)
      yield `${path}.${name} is newly required, so it needs a default and must not be nullable`;
  }
  for (const [name, field] of Object.entries(released.properties ?? {}))
    yield* storageBreaks(field, now.properties?.[name], `${path}.${name}`);
  if (released.items) yield* storageBreaks(released.items, now.items, `${path}[]`);
  if (released.additionalProperties)
    yield* storageBreaks(released.additionalProperties, now.additionalProperties, `${path}.*`);
}
