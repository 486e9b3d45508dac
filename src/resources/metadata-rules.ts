// What is checked of `metadata`, for every kind alike.
import type { Cause } from "./api-error.ts";
import { forbidden, invalidValue, required } from "./causes.ts";
import { type Kind, Namespaces } from "./kinds.ts";
import { checkAnnotations, checkLabels, isSubdomain, keyFault, LABEL_LENGTH_MAX } from "./labels.ts";
import type { ObjectMeta } from "./meta.ts";
import { flag, listOf, open, text, textMap, whole } from "./plain-schemas.ts";
import type { Schema } from "./schema.ts";

export const METADATA_SCHEMA: Schema = {
  type: "object",
  description: "The object's name, labels, annotations and owners.",
  properties: {
    name: text,
    generateName: text,
    namespace: text,
    uid: text,
    resourceVersion: text,
    generation: whole,
    creationTimestamp: text,
    deletionTimestamp: text,
    deletionGracePeriodSeconds: whole,
    labels: textMap,
    annotations: textMap,
    finalizers: listOf(text),
    ownerReferences: listOf({
      type: "object",
      required: ["apiVersion", "kind", "name", "uid"],
      properties: {
        apiVersion: text,
        kind: text,
        name: text,
        uid: text,
        controller: flag,
        blockOwnerDeletion: flag,
      },
    }),
    managedFields: listOf(open()),
    selfLink: text,
  },
};

const NAME_RULE = "must consist of lower case alphanumeric characters";
const ENDS_RULE = "and must start and end with an alphanumeric character";

function* checkName(kind: Kind, name: string | undefined): Iterable<Cause> {
  if (!name) yield required("metadata.name", "name or generateName is required");
  else if (
    kind === Namespaces &&
    (!isSubdomain(name) || name.includes(".") || name.length > LABEL_LENGTH_MAX)
  ) {
    const why = `a lowercase RFC 1123 label ${NAME_RULE} or '-', at most ${LABEL_LENGTH_MAX} of them, ${ENDS_RULE}`;
    yield invalidValue("metadata.name", name, why);
  } else if (!isSubdomain(name)) {
    const why = `a lowercase RFC 1123 subdomain ${NAME_RULE}, '-' or '.', at most 253 of them, ${ENDS_RULE}`;
    yield invalidValue("metadata.name", name, why);
  }
}

function* checkFinalizers({ finalizers = [] }: Partial<ObjectMeta>, old?: ObjectMeta): Iterable<Cause> {
  const added = finalizers.filter((name) => !old?.finalizers?.includes(name));
  for (const name of added) {
    const fault = keyFault(name);
    if (fault) yield invalidValue("metadata.finalizers", name, fault);
  }
  if (old?.deletionTimestamp && added.length > 0) {
    yield forbidden("metadata.finalizers", "no new finalizers can be added if the object is being deleted");
  }
}

/** Skips whatever is the very same as in `old`. */
export function* checkObjectMeta(kind: Kind, given: Partial<ObjectMeta>, old?: ObjectMeta): Iterable<Cause> {
  const { name, uid, labels, annotations, finalizers, ownerReferences } = given;
  if (!old) yield* checkName(kind, name);
  else if (uid && uid !== old.uid) yield invalidValue("metadata.uid", uid, "field is immutable");
  if (labels !== old?.labels) yield* checkLabels(labels, "metadata.labels");
  if (annotations !== old?.annotations) yield* checkAnnotations(annotations, "metadata.annotations");
  if (finalizers !== old?.finalizers) yield* checkFinalizers(given, old);
  const controllers = ownerReferences?.filter(({ controller }) => controller) ?? [];
  if (controllers.length > 1) {
    const names = controllers.map((owner) => owner.name);
    yield invalidValue(
      "metadata.ownerReferences",
      names,
      "Only one reference can have Controller set to true",
    );
  }
}
