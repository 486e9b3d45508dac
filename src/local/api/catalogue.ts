// What the API serves. Routing, discovery and the OpenAPI documents all read this.
import { LastLogs } from "../../postmortems/last-logs.ts";
import { ALL_RULES, objectSchema } from "../../resources/admission.ts";
import { ALLOCATION_SCHEMA } from "../../resources/allocation-rules.ts";
import { Allocations, type Kind, Pods } from "../../resources/kinds.ts";
import type { Schema } from "../../resources/schema.ts";
import { CORE_RULES } from "../store/stored-kinds.ts";

export type Verb = "get" | "list" | "watch" | "create" | "update" | "patch" | "delete" | "deletecollection";
export type Subresource = keyof typeof SUBRESOURCES;

export interface Served {
  kind: Kind;
  schema: Schema;
  verbs: readonly Verb[];
  subresources: readonly Subresource[];
  /** The field, under both spec and status, that the scale subresource maps. */
  scaleField?: string;
}

const EDIT: Verb[] = ["get", "patch", "update"];
const ALL: Verb[] = ["create", "delete", "deletecollection", "list", "watch", ...EDIT];

/** As discovery lists them. One that names no kind has its parent's. */
export const SUBRESOURCES = {
  status: { verbs: EDIT },
  scale: { verbs: EDIT, group: "autoscaling", version: "v1", kind: "Scale" },
  log: { verbs: ["get"] as Verb[] },
  eviction: { verbs: ["create"] as Verb[], group: "policy", version: "v1", kind: "Eviction" },
};

function stored(kind: Kind, schema: Schema, scaleField?: string): Served {
  const subresources: Subresource[] = [];
  if (kind.statusSubresource) subresources.push("status");
  if (scaleField) subresources.push("scale");
  if (kind === Pods) subresources.push("log", "eviction");
  return { kind, schema, verbs: ALL, subresources, scaleField };
}

export const SERVED: readonly Served[] = [
  ...CORE_RULES.map(({ kind, schema, description }) => stored(kind, { ...schema, description })),
  ...ALL_RULES.map((rules) => stored(rules.kind, objectSchema(rules), rules.scaleField)),
  {
    kind: Allocations,
    schema: ALLOCATION_SCHEMA,
    verbs: ["create"],
    subresources: [],
  },
  {
    kind: LastLogs,
    schema: {
      type: "object",
      description: "The last lines of a failed game.",
      properties: { text: { type: "string" } },
    },
    verbs: ["get"],
    subresources: [],
  },
];

/** `api/v1` or `apis/GROUP/VERSION`. */
export function rootOf(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;
}

export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf("/") + 1);
}
