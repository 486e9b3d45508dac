import type { Cause } from "./api-error.ts";
import type { Kind } from "./kinds.ts";
import type { Draft, KubeObject } from "./meta.ts";
import type { Schema } from "./schema.ts";
import type { Settings } from "./settings.ts";

export interface Column {
  name: string;
  type: "string" | "integer" | "date";
  jsonPath: string;
}

export interface Admitting<T> {
  settings: Settings;
  /** The stored object, on an update. */
  old?: T;
}

/** All that defines one of Regatta's stored kinds. The CRDs, both back ends and the docs read it. */
export interface Rules<T extends KubeObject = KubeObject> {
  kind: Kind<T>;
  description: string;
  spec: Schema;
  status?: Schema;
  columns: Column[];
  selectableFields?: string[];
  /** The field, under both spec and status, that the scale subresource maps. */
  scaleField?: string;
  /** Gets an object that fits the schema, and leaves it unchanged. */
  withDefaults?(object: Draft<T>, admitting: Admitting<T>): Draft<T>;
  /** What the schema cannot say. Gets a defaulted object. */
  check?(object: Draft<T>, admitting: Admitting<T>): Iterable<Cause>;
}

export const AGE_COLUMN: Column = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" };
