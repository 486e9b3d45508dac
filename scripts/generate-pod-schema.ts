// Turns Kubernetes' published OpenAPI (Apache-2.0) into the structural schema of a Pod template:
//   kubectl get --raw /openapi/v3/api/v1 | npx tsx scripts/generate-pod-schema.ts
import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import type { Schema } from "../src/resources/schema.ts";
import { mapValues } from "../src/support/json.ts";

type Published = Schema & { $ref?: string; allOf?: Published[] };

const QUANTITY = "^[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$";
const strings: Schema = { type: "object", additionalProperties: { type: "string" } };

const SPECIAL: Record<string, Schema> = {
  IntOrString: { "x-kubernetes-int-or-string": true },
  Quantity: { "x-kubernetes-int-or-string": true, pattern: QUANTITY },
  ObjectMeta: {
    type: "object",
    properties: {
      name: { type: "string" },
      generateName: { type: "string" },
      namespace: { type: "string" },
      creationTimestamp: { type: "string", format: "date-time", nullable: true },
      labels: strings,
      annotations: strings,
      finalizers: { type: "array", items: { type: "string" } },
    },
  },
};

const { components } = (await json(process.stdin)) as { components: { schemas: Record<string, Published> } };

function structural(published: Published): Schema {
  const name = (published.allOf?.[0] ?? published).$ref?.split("/").at(-1);
  if (name) return SPECIAL[name.split(".").at(-1) ?? ""] ?? structural(components.schemas[name] ?? {});
  const { type, format, required, items, properties, additionalProperties } = published;
  return {
    type,
    format,
    required,
    items: items && structural(items),
    properties: properties && mapValues(properties, structural),
    additionalProperties: additionalProperties && structural(additionalProperties),
  };
}

const template = { ...structural({ $ref: "io.k8s.api.core.v1.PodTemplateSpec" }), required: ["spec"] };
writeFileSync(
  new URL("../src/resources/generated/pod-template.json", import.meta.url),
  `${JSON.stringify(template)}\n`,
);
