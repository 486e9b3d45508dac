// Untyped schemas, for the parts of Kubernetes' own objects that Regatta checks.
import type { Schema } from "./schema.ts";

export const text: Schema = { type: "string" };
export const flag: Schema = { type: "boolean" };
export const whole: Schema = { type: "integer" };
export const textMap: Schema = { type: "object", additionalProperties: text };
export const listOf = (items: Schema): Schema => ({ type: "array", items });
export const open = (properties: Record<string, Schema> = {}, required?: string[]): Schema => ({
  type: "object",
  properties,
  required,
  "x-kubernetes-preserve-unknown-fields": true,
});
