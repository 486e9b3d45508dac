// The admission webhooks: the same defaults and checks as on one machine, in Kubernetes' envelope.
import { withPassthroughPorts } from "../gameservers/autopilot.ts";
import { ALL_RULES, objectSchema } from "../resources/admission.ts";
import { invalid, type Status } from "../resources/api-error.ts";
import { conform } from "../resources/conform.ts";
import type { Pod } from "../resources/core.ts";
import { Pods } from "../resources/kinds.ts";
import { withListLimit } from "../resources/list-limit.ts";
import type { KubeObject } from "../resources/meta.ts";
import { BODY_BYTES_MAX, parseBody } from "../resources/request-body.ts";
import type { Settings } from "../resources/settings.ts";
import { readBytes } from "../rpc/body.ts";
import { type RestHandler, unknownPath, wrongVerb } from "../rpc/rest.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { isRecord, sameJson, stringifyJson } from "../support/json.ts";

interface Review {
  uid: string;
  kind: { kind: string };
  object: KubeObject;
  oldObject?: KubeObject | null;
}

type Verdict =
  | { allowed: true; patch?: string; patchType?: "JSONPatch" }
  | { allowed: false; status: Status };

/** A review holds an object and its old version. */
const REVIEW_BYTES_MAX = 3 * BODY_BYTES_MAX;

export function admissionHandler(settings: Settings): RestHandler {
  const kinds = ALL_RULES.map((rules) => ({
    rules,
    schema: withListLimit(objectSchema(rules), settings.listItemsMax),
  }));
  const kindOf = ({ kind }: Review) => kinds.find(({ rules }) => rules.kind.kind === kind.kind);

  function mutate(review: Review): Verdict {
    const { object, oldObject } = review;
    if (review.kind.kind === Pods.kind) return patching(object, withPassthroughPorts(object as Pod));
    const known = kindOf(review);
    if (!known) return { allowed: true };
    // Unknown fields are the API server's to prune. It checks the schema after this, and refuses what does not fit.
    const { value, causes } = conform(known.schema, { ...object, status: undefined }, "", undefined, true);
    const conformed = value as KubeObject;
    const defaulted =
      causes.length === 0 && known.rules.withDefaults?.(conformed, { settings, old: oldObject ?? undefined });
    return patching(object, defaulted || conformed);
  }

  function validate(review: Review): Verdict {
    const { object, oldObject } = review;
    const rules = kindOf(review)?.rules;
    const causes = [...(rules?.check?.(object, { settings, old: oldObject ?? undefined }) ?? [])];
    if (!rules || causes.length === 0) return { allowed: true };
    return { allowed: false, status: invalid(rules.kind, object.metadata.name, causes).toStatus() };
  }

  return async ({ method, url, body }) => {
    const path = url.split("?", 1)[0];
    if (path !== "/mutate" && path !== "/validate") throw unknownPath();
    if (method !== "POST") throw wrongVerb();
    const envelope = parseBody(await readBytes(body, REVIEW_BYTES_MAX), undefined, REVIEW_BYTES_MAX);
    if (!isRecord(envelope) || !isRecord(envelope.request))
      throw new RpcError(Code.InvalidArgument, "this is no AdmissionReview");
    const review = envelope.request as unknown as Review;
    const response = { uid: review.uid, ...(path === "/mutate" ? mutate(review) : validate(review)) };
    return { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response };
  };
}

function patching(given: object, wanted: object): Verdict {
  const changed = Object.entries(wanted).filter(
    ([member, value]) => !sameJson(value, (given as Record<string, unknown>)[member]),
  );
  if (changed.length === 0) return { allowed: true };
  const patch = changed.map(([member, value]) => ({
    op: "add",
    path: `/${member}`,
    value: value as unknown,
  }));
  return {
    allowed: true,
    patchType: "JSONPatch",
    patch: Buffer.from(stringifyJson(patch)).toString("base64"),
  };
}
