import { Document, Scalar, visit } from "yaml";
import { plainScalar } from "../resources/yaml-scalars.ts";
import { stringifyJson } from "../support/json.ts";
import { escapeUnprintable, print } from "./terminal.ts";

export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === "string" && needsQuotes(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return escapeUnprintable(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true })).trimEnd();
}

/** kubectl would read a bare `no` as false, and only double quotes can hold an escape. */
function needsQuotes(text: string): boolean {
  return (
    plainScalar(text) !== text || text === "<<" || escapeUnprintable(text) !== text || text.endsWith("\n")
  );
}

export function printData(value: unknown, format: "json" | "yaml"): void {
  print(format === "json" ? escapeUnprintable(stringifyJson(value, 2)) : toYaml(value));
}

export function isDataFormat(format: string | undefined): format is "json" | "yaml" {
  return format === "json" || format === "yaml";
}

/** Leaves out Kubernetes' record of who set each field, as kubectl does: it is most of an object's text. */
export function withoutManagedFields<T extends { metadata: object }>(object: T): T {
  return { ...object, metadata: { ...object.metadata, managedFields: undefined } };
}

export function listOf(objects: readonly { metadata: object }[]) {
  return { apiVersion: "v1", kind: "List", items: objects.map(withoutManagedFields) };
}
