// Builders for Kubernetes' structural dialect of JSON Schema, which serves as types, as validation and as CRDs.
import { type Static, type TSchema, Type } from "typebox";
import type { Int64 } from "../support/int64.ts";

export type Schema = object & {
  type?: "object" | "array" | "string" | "integer" | "number" | "boolean";
  description?: string;
  default?: unknown;
  nullable?: boolean;
  enum?: readonly unknown[];
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  maxProperties?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: readonly string[];
  additionalProperties?: Schema;
  "x-kubernetes-int-or-string"?: boolean;
  "x-kubernetes-preserve-unknown-fields"?: boolean;
  "x-kubernetes-list-type"?: string;
};

export type { Static };
export const { Object: object, Optional: optional, String: string, Boolean: boolean, Array: array } = Type;

export const int32 = (options: Schema = {}) =>
  Type.Unsafe<number>({ type: "integer", format: "int32", ...options });

export const int64 = (options: Schema = {}) =>
  Type.Unsafe<Int64>({ type: "integer", format: "int64", ...options });

export const intOrString = (options: Schema = {}) =>
  Type.Unsafe<number | string>({ "x-kubernetes-int-or-string": true, ...options });

export const dateTime = (options: Schema = {}) =>
  Type.Unsafe<string>({ type: "string", format: "date-time", ...options });

export const oneOf = <const V extends string>(values: readonly V[], options: Schema = {}) =>
  Type.Unsafe<V>({ type: "string", enum: values, ...options });

export const mapOf = <V extends TSchema>(values: V, options: Schema = {}) =>
  Type.Unsafe<Record<string, Static<V>>>({ type: "object", additionalProperties: values, ...options });

export const nullable = <V extends TSchema>(schema: V) =>
  Type.Unsafe<Static<V> | null>({ ...schema, nullable: true });

/** Gives a type to a schema that was written elsewhere. */
export const typed = <T>(schema: object) => Type.Unsafe<T>(schema);

/** Labels and annotations to lay on another object. */
export const metadataPatch = (description: string) =>
  object({ labels: optional(mapOf(string())), annotations: optional(mapOf(string())) }, { description });

export const SCHEDULINGS = ["Packed", "Distributed"] as const;
export type Scheduling = (typeof SCHEDULINGS)[number];

export const PrioritySchema = object({
  type: oneOf(["Counter", "List"]),
  key: string({ minLength: 1, description: "The name of the counter or list." }),
  order: oneOf(["Ascending", "Descending"], {
    default: "Ascending",
    description: "Ascending takes the server with the least spare room first.",
  }),
});
export type Priority = Static<typeof PrioritySchema>;
