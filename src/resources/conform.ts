import { INT64_MAX, INT64_MIN } from "../support/int64.ts";
import { isRecord, own } from "../support/json.ts";
import { didYouMean } from "../support/suggest.ts";
import type { Cause } from "./api-error.ts";
import { duplicate, invalidValue, notSupported, required, tooLong, tooMany, wrongType } from "./causes.ts";
import type { Schema } from "./schema.ts";

export interface UnknownField {
  field: string;
  /** Empty, or a parenthesis naming the nearest known field. */
  hint: string;
}

export interface Conformed {
  value: unknown;
  causes: Cause[];
  /** These were dropped from `value`. */
  unknownFields: UnknownField[];
}

const RFC_3339 = /^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)$/;
/** Enough to mend a file by; more would only make a refusal slow. */
const REPORTS_MAX = 100;

/**
 * Does to a value what an API server does with a CRD's schema: drops unknown fields and stray nulls,
 * fills in defaults, and checks the rest. The input is not changed. `known` is an earlier result, and
 * whatever `value` still shares with it is taken as it is.
 */
export function conform(
  schema: Schema,
  value: unknown,
  path = "",
  known?: unknown,
  keepsUnknown = false,
): Conformed {
  const walk = new Walk(keepsUnknown);
  return {
    value: walk.visit(schema, value, path, known),
    causes: walk.causes,
    unknownFields: walk.unknownFields,
  };
}

class Walk {
  readonly causes: Cause[] = [];
  readonly unknownFields: UnknownField[] = [];

  constructor(private readonly keepsUnknown: boolean) {}

  visit(schema: Schema, value: unknown, path: string, known?: unknown): unknown {
    if (value === null && schema.nullable) return value;
    if (schema.type === "object" && isRecord(value)) return this.#object(schema, value, path, known);
    if (schema.type === "array" && Array.isArray(value)) return this.#array(schema, value, path);
    this.#report(checkScalar(schema, value, path));
    return value;
  }

  #report(cause: Cause | undefined): void {
    if (cause && this.causes.length < REPORTS_MAX) this.causes.push(cause);
  }

  #array(schema: Schema, items: unknown[], path: string): unknown[] {
    const { minItems = 0, maxItems = Infinity } = schema;
    if (items.length > maxItems) this.#report(tooMany(path, items.length, maxItems));
    if (items.length < minItems)
      this.#report(invalidValue(path, items, `must have at least ${minItems} items`));
    if (schema["x-kubernetes-list-type"] === "set") {
      const seen = new Set();
      for (const [i, item] of items.entries()) {
        if (seen.has(item)) this.#report(duplicate(`${path}[${i}]`, item));
        seen.add(item);
      }
    }
    return items.map((item, i) => this.visit(schema.items ?? {}, item, `${path}[${i}]`));
  }

  #object(
    schema: Schema,
    given: Record<string, unknown>,
    path: string,
    known: unknown,
  ): Record<string, unknown> {
    const { properties, additionalProperties, maxProperties = Infinity } = schema;
    const prefix = path && `${path}.`;
    const keys = Object.keys(given);
    if (keys.length > maxProperties) this.#report(tooMany(path, keys.length, maxProperties));

    const result: Record<string, unknown> = {};
    for (const key of keys) {
      const value = given[key];
      const member = own(properties, key) ?? additionalProperties;
      // Go clients send an empty string for a choice that they have not made.
      if (value === undefined || (value === "" && member?.enum?.includes("") === false)) continue;
      if (key === "__proto__") this.#report(invalidValue(path, key, "is not allowed as a key"));
      else if (member) {
        const before = isRecord(known) ? own(known, key) : undefined;
        if (value === before) result[key] = value;
        else if (value !== null || member.nullable)
          result[key] = this.visit(member, value, prefix + key, before);
      } else if (this.keepsUnknown || schema["x-kubernetes-preserve-unknown-fields"]) result[key] = value;
      else if (this.unknownFields.length < REPORTS_MAX) {
        this.unknownFields.push({
          field: prefix + key,
          hint: didYouMean(key, Object.keys(properties ?? {})),
        });
      }
    }
    for (const [key, member] of defaultedMembers(schema)) {
      if (!Object.hasOwn(result, key)) result[key] = this.visit(member, member.default, prefix + key);
    }
    for (const key of schema.required ?? []) {
      if (!Object.hasOwn(result, key)) this.#report(required(prefix + key));
    }
    return result;
  }
}

const defaulted = new WeakMap<Schema, [string, Schema][]>();

function defaultedMembers(schema: Schema): [string, Schema][] {
  let members = defaulted.get(schema);
  if (!members) {
    members = Object.entries(schema.properties ?? {}).filter(([, member]) => member.default !== undefined);
    defaulted.set(schema, members);
  }
  return members;
}

function checkScalar(schema: Schema, value: unknown, path: string): Cause | undefined {
  if (schema["x-kubernetes-int-or-string"]) {
    if (typeof value === "string") return checkString(schema, value, path);
    return Number.isSafeInteger(value) ? undefined : wrongType(path, value, "a whole number or a string");
  }
  switch (schema.type) {
    case "string":
      return typeof value === "string"
        ? checkString(schema, value, path)
        : wrongType(path, value, "a string");
    case "integer":
      return checkInteger(schema, value, path);
    case "number":
    case "boolean":
      return typeof value === schema.type ? undefined : wrongType(path, value, `a ${schema.type}`);
    case "object":
    case "array":
      return wrongType(path, value, `an ${schema.type}`);
    case undefined:
      return undefined;
  }
}

function checkString(schema: Schema, value: string, path: string): Cause | undefined {
  const { minLength = 0, maxLength = Infinity, pattern } = schema;
  if (schema.enum && !schema.enum.includes(value)) return notSupported(path, value, schema.enum);
  if (value.length > maxLength) return tooLong(path, maxLength);
  if (value.length < minLength)
    return invalidValue(path, value, `must be at least ${minLength} characters long`);
  if (pattern && !new RegExp(pattern).test(value)) return invalidValue(path, value, `must match ${pattern}`);
  if (schema.format === "date-time" && (!RFC_3339.test(value) || Number.isNaN(Date.parse(value)))) {
    return invalidValue(path, value, "must be an RFC 3339 time, such as 2030-01-02T15:04:05Z");
  }
  return undefined;
}

function checkInteger(schema: Schema, value: unknown, path: string): Cause | undefined {
  // A number beyond the safe integers has been rounded already, so it is refused.
  if (typeof value !== "bigint" && !(typeof value === "number" && Number.isSafeInteger(value))) {
    return wrongType(path, value, "a whole number");
  }
  const narrow = schema.format === "int32";
  const { minimum = narrow ? -(2 ** 31) : INT64_MIN, maximum = narrow ? 2 ** 31 - 1 : INT64_MAX } = schema;
  if (value < minimum) return invalidValue(path, value, `must be greater than or equal to ${minimum}`);
  if (value > maximum) return invalidValue(path, value, `must be less than or equal to ${maximum}`);
  return undefined;
}
