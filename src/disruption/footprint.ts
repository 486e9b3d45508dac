// What a Pod takes of a node, and which nodes would take it. Where the scheduler's answer cannot be foreseen, it is no.
import type { Container, Node, PodSpec, Quantities } from "../resources/core.ts";
import { matchesLabels, meets, type Requirement } from "../resources/labels.ts";
import { parseQuantity } from "../resources/quantity.ts";
import { repels } from "../resources/taints.ts";

/** By resource, such as `cpu`. */
export type Amounts = Record<string, number>;

export function amountsOf(quantities: Quantities = {}): Amounts {
  return Object.fromEntries(
    Object.entries(quantities).map(([name, quantity]) => [name, parseQuantity(quantity) ?? 0]),
  );
}

export function addTo(total: Amounts, amounts: Amounts, factor = 1): Amounts {
  for (const name in amounts) total[name] = (total[name] ?? 0) + (amounts[name] ?? 0) * factor;
  return total;
}

/** An init container runs beside the sidecars before it, and has ended when the others start. */
export function requestsOf({ containers, initContainers = [] }: PodSpec): Amounts {
  const asked = ({ resources }: Container) => amountsOf({ ...resources?.limits, ...resources?.requests });
  const running: Amounts = { pods: 1 };
  const peaks: Amounts[] = [];
  for (const container of initContainers) {
    if (container.restartPolicy === "Always") addTo(running, asked(container));
    else peaks.push(addTo({ ...running }, asked(container)));
  }
  for (const container of containers) addTo(running, asked(container));
  for (const peak of peaks)
    for (const name in peak) running[name] = Math.max(running[name] ?? 0, peak[name] ?? 0);
  return running;
}

interface NodeTerm {
  matchExpressions?: Requirement[];
  matchFields?: Requirement[];
}

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

/** Whether where the Pod may run depends on more than each node's own labels and taints. */
export function isTiedDown(spec: PodSpec): boolean {
  const { affinity = {}, nodeName, topologySpreadConstraints = [], volumes = [] } = spec;
  return (
    Boolean(nodeName) ||
    REQUIRED in (affinity.podAffinity ?? {}) ||
    REQUIRED in (affinity.podAntiAffinity ?? {}) ||
    topologySpreadConstraints.length > 0 ||
    volumes.some((volume) => "persistentVolumeClaim" in volume)
  );
}

export function mayRunOn(spec: PodSpec, { metadata, spec: { taints = [] } = {} }: Node): boolean {
  const required = (
    spec.affinity?.nodeAffinity as { [REQUIRED]?: { nodeSelectorTerms?: NodeTerm[] } } | undefined
  )?.[REQUIRED];
  const isMet = ({ matchExpressions = [], matchFields = [] }: NodeTerm) =>
    matchExpressions.every((each) => meets(metadata.labels, each)) &&
    matchFields.every((each) => meets({ "metadata.name": metadata.name }, each));
  return (
    matchesLabels({ matchLabels: spec.nodeSelector }, metadata.labels) &&
    (required?.nodeSelectorTerms?.some(isMet) ?? true) &&
    !taints.some((taint) => repels(taint, spec))
  );
}
