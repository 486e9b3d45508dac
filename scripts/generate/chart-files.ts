import { stringify } from "yaml";
import { FALSE_WORDS, GATES, TRUE_WORDS } from "../../src/resources/gates.ts";
import { IGNORED, VALUES } from "./chart-values.ts";

export const NOTICE = "Made by `npm run generate`. Do not edit.";

export const toYaml = (value: unknown) =>
  `# ${NOTICE}\n${stringify(value, { aliasDuplicateObjects: false, lineWidth: 0, version: "1.1" })}`;

interface Branch {
  type: string;
  properties: Record<string, object>;
  additionalProperties?: boolean;
}

function typeOf(value: unknown): string {
  if (Array.isArray(value)) return "array";
  return typeof value === "number" ? "integer" : typeof value;
}

/** Only `regatta` refuses unknown keys: elsewhere, any Agones release's values must still be accepted. */
function valuesAndSchema() {
  const defaults: Record<string, object> = {};
  const root: Branch = { type: "object", properties: {} };
  for (const [path, fallback, description, schema] of VALUES) {
    const keys = path.split(".");
    const name = keys.pop() ?? path;
    const strictness = keys[0] === "regatta" && { additionalProperties: false };
    let values: Record<string, unknown> = defaults;
    let branch = root;
    for (const key of keys) {
      values = (values[key] ??= {}) as typeof values;
      branch = (branch.properties[key] ??= { type: "object", ...strictness, properties: {} }) as Branch;
    }
    values[name] = fallback;
    branch.properties[name] = { type: typeOf(fallback), description, ...schema };
  }
  return { defaults, schema: { $schema: "http://json-schema.org/draft-07/schema#", ...root } };
}

export function chartFiles(): Record<string, string> {
  const { defaults, schema } = valuesAndSchema();
  return {
    "chart/values.yaml": `# Each value is described in docs/reference/chart-values.md.\n${toYaml(defaults)}`,
    "chart/values.schema.json": `${JSON.stringify(schema, null, 2)}\n`,
    "chart/generated/gates.yaml": toYaml({
      names: Object.keys(GATES),
      words: [...TRUE_WORDS, ...FALSE_WORDS],
    }),
    "chart/generated/ignored-values.yaml": toYaml({ paths: Object.values(IGNORED).flat() }),
  };
}
