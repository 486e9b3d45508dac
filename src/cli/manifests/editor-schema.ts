// The manifest schemas in the JSON Schema dialect that editors read.
import { GameServerSpecSchema } from "../../resources/gameserver.ts";
import type { Kind } from "../../resources/kinds.ts";
import type { Schema } from "../../resources/schema.ts";
import { mapValues } from "../../support/json.ts";
import { MANIFEST_SCHEMAS } from "./shape.ts";

const DIALECT = "http://json-schema.org/draft-07/schema#";
const SERVER_SPEC = "GameServerSpec";

/** One schema for every kind, chosen by `kind`. It passes over objects of other kinds. */
export function editorSchema(): object {
  const kinds = [...MANIFEST_SCHEMAS];
  const serverSpec = { ...GameServerSpecSchema.properties, immutableReplicas: { enum: [1] } };
  return {
    $schema: DIALECT,
    title: "Regatta manifests",
    type: "object",
    required: ["apiVersion", "kind"],
    properties: {
      apiVersion: { type: "string", examples: [...new Set(kinds.map(([kind]) => kind.apiVersion))] },
      kind: { type: "string", examples: kinds.map(([kind]) => kind.kind) },
    },
    allOf: kinds.map(([{ kind }]) => ({
      if: { properties: { kind: { const: kind } }, required: ["kind"] },
      // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's own keyword
      then: { $ref: `#/definitions/${kind}` },
    })),
    definitions: {
      ...Object.fromEntries(kinds.map(([kind, schema]) => [kind.kind, translate(withType(kind, schema))])),
      [SERVER_SPEC]: translate({ ...GameServerSpecSchema, properties: serverSpec }),
    },
  };
}

function withType({ apiVersion }: Kind, schema: Schema): Schema {
  return { ...schema, properties: { ...schema.properties, apiVersion: { enum: [apiVersion] } } };
}

function translate(schema: Schema): object {
  if (schema.properties === GameServerSpecSchema.properties) return { $ref: `#/definitions/${SERVER_SPEC}` };
  const {
    "x-kubernetes-int-or-string": isIntOrString,
    "x-kubernetes-preserve-unknown-fields": isOpen,
    "x-kubernetes-list-type": listType,
    nullable,
    format,
    type,
    properties,
    additionalProperties,
    items,
    required,
    ...rest
  } = schema;
  const types = isIntOrString ? ["integer", "string"] : type && [type];
  const isClosed = type === "object" && !isOpen;
  return {
    ...rest,
    type: types && (nullable ? [...types, "null"] : types),
    format: format === "date-time" ? format : undefined,
    uniqueItems: listType === "set" || undefined,
    items: items && translate(items),
    properties: properties && mapValues(properties, translate),
    // What has a default need not be written.
    required: required?.filter((name) => properties?.[name]?.default === undefined),
    additionalProperties: additionalProperties
      ? translate(additionalProperties)
      : isClosed
        ? false
        : undefined,
  };
}
