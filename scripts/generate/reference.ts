// The pages under docs/reference.
import { OBJECT_METRICS, PROCESS_METRICS } from "../../src/metrics/definitions.ts";
import * as known from "../../src/resources/known-options.ts";
import type { Options } from "../../src/resources/options.ts";
import { ALL_RULES } from "../../src/resources/admission.ts";
import { AllocationSpecSchema } from "../../src/resources/allocation.ts";
import { DEFAULT_GATES, type GateName, GATES } from "../../src/resources/gates.ts";
import { Allocations } from "../../src/resources/kinds.ts";
import type { Rules } from "../../src/resources/rules.ts";
import type { Schema } from "../../src/resources/schema.ts";
import { stringifyJson } from "../../src/support/json.ts";
import { NOTICE } from "./chart-files.ts";
import { IGNORED, VALUES } from "./chart-values.ts";
import { isPodTemplate } from "./crds.ts";

const code = (text: string) => `\`${text}\``;
const page = (title: string, ...parts: string[]) =>
  `<!-- ${NOTICE} -->\n# ${title}\n\n${parts.join("\n\n")}\n`;

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function typeName(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => code(String(value))).join(", ");
  if (schema["x-kubernetes-int-or-string"]) return "integer or string";
  if (schema.items) return `list of ${typeName(schema.items)}`;
  if (schema.additionalProperties) return `map of ${typeName(schema.additionalProperties)}`;
  return schema.format ?? schema.type ?? "any";
}

function limitsOf(schema: Schema, isRequired: boolean): string {
  const { minimum, maximum, maxItems = schema.maxProperties, default: fallback } = schema;
  return [
    fallback === undefined ? isRequired && "required" : `default ${code(stringifyJson(fallback))}`,
    minimum !== undefined && `at least ${minimum}`,
    maximum !== undefined && `at most ${maximum}`,
    maxItems !== undefined && `up to ${maxItems} entries`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** `seen` holds the path at which each group of fields was first listed, so that it is listed once. */
function* fieldRows(schema: Schema, path: string, seen: Map<object, string>): Iterable<string[]> {
  if (schema.items) yield* fieldRows(schema.items, `${path}[]`, seen);
  if (schema.additionalProperties) yield* fieldRows(schema.additionalProperties, `${path}.NAME`, seen);
  if (!schema.properties || isPodTemplate(schema)) return;
  const first = seen.get(schema.properties);
  if (first) return yield [code(`${path}.*`), "", "", `As ${first}.`];
  seen.set(schema.properties, code(path));
  for (const [name, field] of Object.entries(schema.properties)) {
    const limits = limitsOf(field, schema.required?.includes(name) ?? false);
    yield [code(`${path}.${name}`), typeName(field), limits, field.description ?? ""];
    yield* fieldRows(field, `${path}.${name}`, seen);
  }
}

function resourceSection({ kind, description, spec, status }: Omit<Rules, "columns">): string {
  const seen = new Map<object, string>();
  const rows = [...fieldRows(spec, "spec", seen), ...(status ? fieldRows(status, "status", seen) : [])];
  const names = `${code(kind.apiVersion)}, short for \`kubectl\`: ${kind.shortNames.map(code).join(", ")}.`;
  return `## ${kind.kind}\n\n${description} ${names}\n\n${table(["Field", "Type", "Limits", "Meaning"], rows)}`;
}

function metricsTable(metrics: typeof OBJECT_METRICS | typeof PROCESS_METRICS): string {
  const rows = Object.values(metrics).map(({ name, type, labels, help }) => [
    code(name),
    type,
    labels.map(code).join(", "),
    help,
  ]);
  return table(["Metric", "Type", "Labels", "Meaning"], rows);
}

function optionsSection([place, options]: [string, Options]): string {
  const rows = Object.entries(options).map(([key, { expected, description }]) => [
    code(key),
    expected,
    description,
  ]);
  return `## On ${place}\n\n${table(["Annotation", "Value", "Effect"], rows)}`;
}

export function referencePages(): Record<string, string> {
  const allocation = {
    kind: Allocations,
    description: "A request for a game server. It is never stored: the reply to its creation is the result.",
    spec: AllocationSpecSchema,
  };
  return {
    "docs/reference/resources.md": page("Resources", ...[...ALL_RULES, allocation].map(resourceSection)),
    "docs/reference/annotations.md": page(
      "Annotations",
      "Regatta's own features are set through annotations. A misspelt `regatta/` key is refused.",
      ...Object.entries({
        "an allocation request, in `metadata.annotations` (`spec.metadata.annotations` in a GameServerAllocation)":
          known.REQUEST_OPTIONS,
        "a GameServer, or a Fleet's `spec.template`": known.SERVER_OPTIONS,
        "a Fleet": known.FLEET_OPTIONS,
        "a FleetAutoscaler": known.AUTOSCALER_OPTIONS,
      }).map(optionsSection),
    ),
    "docs/reference/metrics.md": page(
      "Metrics",
      "Those under `agones_` have Agones' names, labels and buckets.",
      "## From the process that runs the controllers",
      metricsTable(OBJECT_METRICS),
      "## From every process",
      metricsTable(PROCESS_METRICS),
    ),
    "docs/reference/gates.md": page(
      "Feature gates",
      "Set them as a query, such as `PlayerTracking=true&SidecarContainers=false`, in the chart's `agones.featureGates`. An unknown name stops both rendering and start. A stable gate cannot be turned off.",
      table(
        ["Gate", "Stage", "Default", "Effect"],
        Object.entries(GATES).map(([name, { stage, effect }]) => [
          code(name),
          stage,
          DEFAULT_GATES[name as GateName] ? "on" : "off",
          effect,
        ]),
      ),
    ),
    "docs/reference/chart-values.md": page(
      "Chart values",
      "Values outside `regatta` have the names and meanings that they have in Agones' chart.",
      table(
        ["Value", "Default", "Meaning"],
        VALUES.map(([path, fallback, description]) => [
          code(path),
          code(JSON.stringify(fallback)),
          description,
        ]),
      ),
      "## Agones' values that are ignored",
      "They are accepted, and Helm's notes list those that you set.",
      table(
        ["Why", "Values"],
        Object.entries(IGNORED).map(([why, paths]) => [why, paths.map(code).join(", ")]),
      ),
    ),
  };
}
