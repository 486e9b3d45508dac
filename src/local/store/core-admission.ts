// What an API server does to Kubernetes' own kinds on the way in, as far as one machine needs it.
import type { Admitted } from "../../resources/admission.ts";
import type { Cause } from "../../resources/api-error.ts";
import { forbidden } from "../../resources/causes.ts";
import { conform } from "../../resources/conform.ts";
import type { Namespace, Pod, Secret } from "../../resources/core.ts";
import { Namespaces, Pods, Secrets } from "../../resources/kinds.ts";
import { type KubeObject, withMetadata } from "../../resources/meta.ts";
import { mapValues, sameJson } from "../../support/json.ts";
import { withScheduled } from "./scheduler.ts";
import type { CoreRules } from "./stored-kinds.ts";

export function admitCore(
  { kind, schema }: CoreRules,
  given: object,
  old?: KubeObject,
): Admitted<KubeObject> {
  const { value, causes, unknownFields } = conform(schema, given, "", old);
  let object = value as KubeObject;
  if (causes.length > 0) return { object, causes, unknownFields };
  if (kind === Namespaces) object = namespaceWithDefaults(object, old);
  if (kind === Secrets) object = withStringDataEncoded(object);
  if (kind === Pods) {
    causes.push(...checkPodUpdate(object as Pod, old as Pod | undefined));
    object = podWithDefaults(object as Pod, old as Pod | undefined);
  }
  return { object, causes, unknownFields };
}

function namespaceWithDefaults(namespace: Namespace, old?: Namespace): Namespace {
  const labels = { "kubernetes.io/metadata.name": namespace.metadata.name };
  return withMetadata({ ...namespace, status: old?.status ?? { phase: "Active" } }, { labels });
}

function withStringDataEncoded({ stringData, ...secret }: Secret & { stringData?: Secret["data"] }): Secret {
  if (!stringData) return secret;
  const encoded = mapValues(stringData, (text) => Buffer.from(text).toString("base64"));
  return { ...secret, data: { ...secret.data, ...encoded } };
}

/** Setting `nodeName` stands for Kubernetes' Binding, which also sets the condition. */
function podWithDefaults(pod: Pod, old?: Pod): Pod {
  if (!old) return { ...pod, status: { phase: "Pending" } };
  return old.spec.nodeName || !pod.spec.nodeName ? pod : withScheduled(pod, { status: "True" });
}

/** The host has started what the spec said, and would not follow a change. */
function* checkPodUpdate({ spec }: Pod, old?: Pod): Iterable<Cause> {
  if (!old || spec === old.spec) return;
  if (!sameJson(spec, { ...old.spec, nodeName: old.spec.nodeName ?? spec.nodeName })) {
    yield forbidden("spec", "a Pod's spec cannot be changed; change the Fleet's template instead");
  }
}
