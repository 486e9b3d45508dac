import { invalid } from "../../resources/api-error.ts";
import { conform } from "../../resources/conform.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { int32, object as objectOf, optional } from "../../resources/schema.ts";
import type { Given } from "../store/gate.ts";
import type { Target } from "./target.ts";

/** How a stored object looks at one of its paths, and what a write there makes of it. */
export interface View {
  type: { apiVersion: string; kind: string };
  show(object: KubeObject): KubeObject;
  written(given: Given, old: KubeObject): Given;
}

type Scalable = KubeObject & { spec: Record<string, unknown>; status?: Record<string, unknown> };

const SCALE = { apiVersion: "autoscaling/v1", kind: "Scale" };
/** Go's clients leave out a count of zero. */
const SCALE_SPEC = objectOf({ replicas: optional(int32({ minimum: 0, default: 0 })) });

export function viewOf({ kind, subresource, scaleField }: Target): View {
  if (subresource !== "scale" || !scaleField) {
    return { type: kind, show: (object) => object, written: (given) => given };
  }
  return {
    type: SCALE,
    show(object) {
      const { spec, status } = object as Scalable;
      const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
      return {
        ...SCALE,
        metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
        spec: { replicas: spec[scaleField] ?? 0 },
        status: { replicas: status?.[scaleField] ?? 0 },
      };
    },
    written(given, old) {
      const { value, causes } = conform(SCALE_SPEC, given.spec ?? {}, "spec");
      if (causes.length > 0) throw invalid(kind, old.metadata.name, causes);
      const { uid, resourceVersion } = given.metadata ?? {};
      return {
        ...old,
        metadata: { ...old.metadata, uid, resourceVersion },
        spec: { ...(old as Scalable).spec, [scaleField]: (value as { replicas: number }).replicas },
      };
    },
  };
}
