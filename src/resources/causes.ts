// Causes worded the way Kubernetes words them, since clients match on the prefixes.
import { stringifyJson } from "../support/json.ts";
import type { Cause } from "./api-error.ts";

const SHOWN_LENGTH_MAX = 120;

function shown(value: unknown): string {
  const text = stringifyJson(value ?? null);
  return text.length > SHOWN_LENGTH_MAX ? `${text.slice(0, SHOWN_LENGTH_MAX)}…` : text;
}

export function required(field: string, why?: string): Cause {
  return { reason: "FieldValueRequired", field, message: why ? `Required value: ${why}` : "Required value" };
}

export function invalidValue(field: string, value: unknown, why: string): Cause {
  return { reason: "FieldValueInvalid", field, message: `Invalid value: ${shown(value)}: ${why}` };
}

export function wrongType(field: string, value: unknown, expected: string): Cause {
  return { ...invalidValue(field, value, `must be ${expected}`), reason: "FieldValueTypeInvalid" };
}

export function forbidden(field: string, why: string): Cause {
  return { reason: "FieldValueForbidden", field, message: `Forbidden: ${why}` };
}

export function notSupported(field: string, value: unknown, supported: readonly unknown[]): Cause {
  const message = `Unsupported value: ${shown(value)}: supported values: ${supported.map(shown).join(", ")}`;
  return { reason: "FieldValueNotSupported", field, message };
}

export function duplicate(field: string, value: unknown): Cause {
  return { reason: "FieldValueDuplicate", field, message: `Duplicate value: ${shown(value)}` };
}

export function tooLong(field: string, bytesMax: number): Cause {
  return { reason: "FieldValueTooLong", field, message: `Too long: may not be more than ${bytesMax} bytes` };
}

export function tooMany(field: string, count: number, max: number): Cause {
  return {
    reason: "FieldValueTooMany",
    field,
    message: `Too many: ${count}: must have at most ${max} items`,
  };
}
