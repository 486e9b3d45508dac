// As much OpenAPI 3 as kubectl reads: schemas for `explain`, and that writes take `fieldValidation`.
import { groupOf } from "../../resources/kinds.ts";
import { METADATA_SCHEMA } from "../../resources/metadata-rules.ts";
import { VERSION } from "../../support/version.ts";
import { rootOf, type Served, versionOf } from "./catalogue.ts";
import { JSON_TYPE } from "./exchange.ts";
import { JSON_PATCH, MERGE_PATCH } from "./patch.ts";

const KIND_KEY = "x-kubernetes-group-version-kind";
const text = { type: "string" };
const parameters = ["dryRun", "fieldValidation"].map((name) => ({ name, in: "query", schema: text }));

/** For the kinds of one group and version. */
export function openApiFor(members: readonly Served[]): object {
  const paths: Record<string, object> = {};
  const schemas: Record<string, object> = {};
  for (const { kind, schema, verbs } of members) {
    const id = { group: groupOf(kind), version: versionOf(kind.apiVersion), kind: kind.kind };
    const properties = { ...schema.properties, apiVersion: text, kind: text, metadata: METADATA_SCHEMA };
    schemas[kind.kind] = { ...schema, properties, [KIND_KEY]: [id] };

    const whole = { [JSON_TYPE]: { schema: { $ref: `#/components/schemas/${kind.kind}` } } };
    const operation = (content: object) => ({
      parameters,
      requestBody: { content },
      responses: { default: { description: "The stored object.", content: whole } },
      [KIND_KEY]: id,
    });
    const collection = `/${rootOf(kind.apiVersion)}/${kind.namespaced ? "namespaces/{namespace}/" : ""}${kind.plural}`;
    paths[collection] = { post: operation(whole) };
    if (verbs.includes("patch")) {
      paths[`${collection}/{name}`] = {
        put: operation(whole),
        patch: operation({ [MERGE_PATCH]: {}, [JSON_PATCH]: {} }),
      };
    }
  }
  return { openapi: "3.0.0", info: { title: "Regatta", version: VERSION }, paths, components: { schemas } };
}
