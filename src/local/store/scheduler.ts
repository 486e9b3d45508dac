// The scheduler's role on one machine. It works inside the store's writes, so placing a Pod costs none of its own.
import type { Node, Pod, Taint } from "../../resources/core.ts";
import { type Condition, isDeleting, keyOf } from "../../resources/meta.ts";
import { repels } from "../../resources/taints.ts";
import { sameJson } from "../../support/json.ts";
import { hasFinished } from "./deletion.ts";
import type { Shelf } from "./shelf.ts";

const CORDON: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

/** Pods by key, for each host port. */
class PortIndex {
  readonly #pods = new Map<string, Set<string>>();

  get(port: string): ReadonlySet<string> | undefined {
    return this.#pods.get(port);
  }

  add(port: string, key: string): void {
    this.#pods.set(port, (this.#pods.get(port) ?? new Set<string>()).add(key));
  }

  delete(port: string, key: string): void {
    const keys = this.#pods.get(port);
    if (keys?.delete(key) && keys.size === 0) this.#pods.delete(port);
  }
}

export class Scheduler {
  readonly #held = new PortIndex();
  readonly #wanted = new PortIndex();
  readonly #waiting = new Map<string, Pod>();
  /** Waiting Pods for which something has changed. */
  readonly #due = new Set<string>();

  constructor(
    pods: Shelf,
    private readonly nodes: Shelf,
  ) {
    pods.observe((before, after) => this.#track(before as Pod | undefined, after as Pod | undefined));
    nodes.observe(() => this.#waiting.forEach((_, key) => this.#due.add(key)));
  }

  /** The Pod bound to the Node, or saying why it is not. Gives `pod` itself if that is nothing new. */
  place(pod: Pod): Pod {
    if (pod.spec.nodeName) return pod;
    const [node] = this.nodes.values() as Iterable<Node>;
    const message = obstacle(pod, node, (port) => this.#held.get(port) !== undefined);
    if (message) return withScheduled(pod, { status: "False", reason: "Unschedulable", message });
    return withScheduled(
      { ...pod, spec: { ...pod.spec, nodeName: node?.metadata.name } },
      { status: "True" },
    );
  }

  /** Waiting Pods that have a new outcome. Each must be stored before the next is asked for. */
  *reconsidered(): Iterable<Pod> {
    for (const key of this.#due) {
      this.#due.delete(key);
      const pod = this.#waiting.get(key);
      const placed = pod && this.place(pod);
      if (placed && placed !== pod) yield placed;
    }
  }

  #track(before: Pod | undefined, after: Pod | undefined): void {
    if (before && after && before.spec === after.spec && holdsPorts(before) && holdsPorts(after)) return;
    if (before) this.#forget(before, keyOf(before.metadata));
    if (after) this.#remember(after, keyOf(after.metadata));
  }

  #forget(pod: Pod, key: string): void {
    this.#waiting.delete(key);
    for (const port of hostPortsOf(pod)) {
      this.#wanted.delete(port, key);
      this.#held.delete(port, key);
      if (holdsPorts(pod)) for (const waiter of this.#wanted.get(port) ?? []) this.#due.add(waiter);
    }
  }

  #remember(pod: Pod, key: string): void {
    if (holdsPorts(pod)) for (const port of hostPortsOf(pod)) this.#held.add(port, key);
    if (pod.spec.nodeName || isDeleting(pod)) return;
    for (const port of hostPortsOf(pod)) this.#wanted.add(port, key);
    this.#waiting.set(key, pod);
    this.#due.add(key);
  }
}

/** Worded as Kubernetes words it, since controllers match on "free ports". */
function obstacle(pod: Pod, node: Node | undefined, isHeld: (port: string) => boolean): string | undefined {
  if (!node) return "no nodes available to schedule pods";
  const because = (why: string) => `0/1 nodes are available: 1 node(s) ${why}.`;
  if (node.spec?.unschedulable && repels(CORDON, pod.spec)) return because("were unschedulable");
  const taint = node.spec?.taints?.find((each) => repels(each, pod.spec));
  if (taint) return because(`had untolerated taint {${taint.key}: ${taint.value ?? ""}}`);
  if (hostPortsOf(pod).some(isHeld)) return because("didn't have free ports for the requested pod ports");
  return undefined;
}

/** A Pod that is being deleted still has its processes, and so its ports. */
function holdsPorts(pod: Pod): boolean {
  return Boolean(pod.spec.nodeName) && !hasFinished(pod);
}

function hostPortsOf({ spec }: Pod): string[] {
  const taken: string[] = [];
  for (const { ports = [] } of [...spec.containers, ...(spec.initContainers ?? [])]) {
    for (const { hostPort, protocol = "TCP" } of ports) if (hostPort) taken.push(`${hostPort}/${protocol}`);
  }
  return taken;
}

export function withScheduled(pod: Pod, outcome: Omit<Condition, "type">): Pod {
  const condition = { type: "PodScheduled", ...outcome };
  const known = pod.status?.conditions ?? [];
  if (!pod.spec.nodeName && known.some((other) => sameJson(other, condition))) return pod;
  const conditions = [...known.filter(({ type }) => type !== condition.type), condition];
  return { ...pod, status: { ...pod.status, conditions } };
}
