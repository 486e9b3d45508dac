import { ALL_RULES } from "../../src/resources/admission.ts";
import podTemplate from "../../src/resources/generated/pod-template.json" with { type: "json" };
import { GameServers, groupOf } from "../../src/resources/kinds.ts";
import { withListLimit } from "../../src/resources/list-limit.ts";
import type { Rules } from "../../src/resources/rules.ts";
import type { Schema } from "../../src/resources/schema.ts";
import { toYaml } from "./chart-files.ts";

/** A disruption budget can count a GameServer's Pod only through a scale subresource. */
const immutableReplicas: Schema = {
  type: "integer",
  description: "Always 1. It exists for the scale subresource, which disruption budgets need.",
  default: 1,
  minimum: 1,
  maximum: 1,
};

export const crdName = ({ kind }: Rules) => `${kind.plural}.${groupOf(kind)}`;

export function storedSchema({ kind, description, spec, status }: Rules): Schema {
  const stored = (part: Schema): Schema =>
    kind === GameServers ? { ...part, properties: { ...part.properties, immutableReplicas } } : part;
  const properties = { spec: stored(spec), ...(status && { status: stored(status) }) };
  return { type: "object", description, required: ["spec"], properties };
}

function crdSpec(rules: Rules, schema: Schema) {
  const { kind, columns } = rules;
  const scaled = kind === GameServers ? "immutableReplicas" : rules.scaleField;
  const scale = scaled && { specReplicasPath: `.spec.${scaled}`, statusReplicasPath: `.status.${scaled}` };
  const subresources = { ...(kind.statusSubresource && { status: {} }), ...(scale && { scale }) };
  return {
    group: groupOf(kind),
    names: {
      kind: kind.kind,
      plural: kind.plural,
      singular: kind.kind.toLowerCase(),
      shortNames: kind.shortNames,
    },
    scope: "Namespaced",
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        ...(Object.keys(subresources).length > 0 && { subresources }),
        ...(rules.selectableFields && { selectableFields: "SELECTABLE_FIELDS" }),
        additionalPrinterColumns: columns,
        schema: { openAPIV3Schema: schema },
      },
    ],
  };
}

export const isPodTemplate = (schema: Schema | undefined) =>
  schema?.properties?.spec?.properties?.containers !== undefined;

/** The words in capitals are filled in from the chart's values, by `templates/crds.yaml`. */
export function crdFiles(): Record<string, string> {
  const files = ALL_RULES.map((rules) => {
    const spec = crdSpec(rules, withListLimit(storedSchema(rules), "LIST_ITEMS_MAX" as never));
    const text = JSON.stringify(spec, (_, value) => (isPodTemplate(value) ? "POD_TEMPLATE" : value));
    return [`chart/generated/crds/${crdName(rules)}.yaml`, toYaml(JSON.parse(text))];
  });
  return { ...Object.fromEntries(files), "chart/generated/pod-template.json": JSON.stringify(podTemplate) };
}
