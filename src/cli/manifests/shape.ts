// What can be said of one manifest without knowing the installation: its type, its fields and its name.
import { checkObjectMeta, METADATA_SCHEMA } from "../../resources/metadata-rules.ts";
import { ALL_RULES, objectSchema } from "../../resources/admission.ts";
import { AllocationSpecSchema } from "../../resources/allocation.ts";
import { conform, type UnknownField } from "../../resources/conform.ts";
import { Allocations, type Kind } from "../../resources/kinds.ts";
import type { ObjectMeta } from "../../resources/meta.ts";
import type { Schema } from "../../resources/schema.ts";
import { didYouMean } from "../../support/suggest.ts";
import type { Manifest } from "./files.ts";
import type { Findings } from "./findings.ts";

function manifestSchema(rules: Parameters<typeof objectSchema>[0]): Schema {
  const schema = objectSchema(rules);
  // An export carries its status, which nothing reads back.
  const status: Schema = { description: "Written by Regatta; ignored in a manifest." };
  return { ...schema, properties: { ...schema.properties, metadata: METADATA_SCHEMA, status } };
}

/** Of each of Regatta's kinds, as people write it. */
export const MANIFEST_SCHEMAS: ReadonlyMap<Kind, Schema> = new Map<Kind, Schema>([
  ...ALL_RULES.map((rules) => [rules.kind, manifestSchema(rules)] as const),
  [
    Allocations,
    {
      ...manifestSchema({ description: "A request for a game server.", spec: AllocationSpecSchema }),
      required: [],
    },
  ],
]);

const KINDS = [...MANIFEST_SCHEMAS.keys()];
/** Kubernetes adds this to what it stores, so exports have it. */
const ADDED_BY_CRD = /(^|\.)spec\.immutableReplicas$/;

export interface Shaped extends Manifest {
  /** Absent for a kind that is not Regatta's. */
  kind?: Kind;
  metadata: Partial<ObjectMeta>;
  /** With the schema's defaults. Absent if the object does not fit its schema. */
  conformed?: object;
}

export function checkShape(manifest: Manifest, findings: Findings): Shaped {
  const kind = kindOf(manifest, findings);
  const schema = kind && MANIFEST_SCHEMAS.get(kind);
  const meta = conform(METADATA_SCHEMA, manifest.object.metadata ?? {});
  const metadata = meta.causes.length > 0 ? {} : (meta.value as Partial<ObjectMeta>);
  if (!kind || !schema) return { ...manifest, metadata };

  const { value, causes, unknownFields } = conform(schema, manifest.object);
  for (const unknown of unknownFields.filter(({ field }) => !ADDED_BY_CRD.test(field))) {
    findings.error(manifest, unknown.field, `unknown field${hintFor(unknown, schema)}`);
  }
  for (const { field, message } of causes) findings.error(manifest, field, message);
  if (causes.length > 0) return { ...manifest, kind, metadata };

  const name =
    kind === Allocations ? "unused" : metadata.name || (metadata.generateName && `${metadata.generateName}x`);
  for (const { field, message } of checkObjectMeta(kind, { ...metadata, name })) {
    findings.error(manifest, field, message);
  }
  return { ...manifest, kind, metadata, conformed: value as object };
}

function kindOf(manifest: Manifest, findings: Findings): Kind | undefined {
  const { apiVersion, kind: name } = manifest.object;
  const kind = KINDS.find((known) => known.kind === name);
  if (kind?.apiVersion === apiVersion) return kind;
  // Other projects have kinds named Fleet and GameServer too.
  const [group = ""] = apiVersion.split("/");
  const isMeantForUs =
    /(^|\.)agones\.dev$/i.test(group) || (kind && didYouMean(apiVersion, [kind.apiVersion]));
  if (!isMeantForUs && !(kind && !group.includes("."))) return undefined;

  if (kind) {
    const fault = /^stable\.|\/v1(alpha|beta)/.test(apiVersion) ? "is obsolete" : `has no ${name}`;
    findings.error(manifest, "apiVersion", `${apiVersion} ${fault}; write ${kind.apiVersion}`);
  } else {
    const names = KINDS.map((known) => known.kind);
    findings.error(
      manifest,
      "kind",
      `unknown kind "${name}"${didYouMean(name, names) || ` (known: ${names.join(", ")})`}`,
    );
  }
  return undefined;
}

/** A name that is right elsewhere is more likely misplaced than misspelt. */
function hintFor({ field, hint }: UnknownField, schema: Schema): string {
  const steps = field.replaceAll(/\[\d+\]/g, "[]").split(".");
  const name = steps.pop() ?? "";
  const [nearest] = [...parentsOf(name, schema, [])]
    .map((parent) => ({ parent, distance: stepsBetween(parent, steps) }))
    .sort((a, b) => a.distance - b.distance);
  if (!nearest || (hint && nearest.distance > 2)) return hint;
  return ` (it belongs ${nearest.parent.length > 0 ? `under ${nearest.parent.join(".")}` : "at the top level"})`;
}

function* parentsOf(name: string, { properties = {} }: Schema, path: string[]): Iterable<string[]> {
  if (Object.hasOwn(properties, name)) yield path;
  for (const [key, member] of Object.entries(properties)) {
    if (member.items) yield* parentsOf(name, member.items, [...path, `${key}[]`]);
    else if (member.additionalProperties)
      yield* parentsOf(name, member.additionalProperties, [...path, key, "*"]);
    else yield* parentsOf(name, member, [...path, key]);
  }
}

function stepsBetween(a: string[], b: string[]): number {
  const firstDifference = a.findIndex((step, i) => step !== b[i]);
  return a.length + b.length - 2 * (firstDifference < 0 ? a.length : firstDifference);
}
