// Node objects with no machine behind them. The real scheduler binds Pods to them.
import type { Source } from "../../src/control/follow.ts";
import { ignoreNotFound, isAlreadyExists } from "../../src/resources/api-error.ts";
import type { Node } from "../../src/resources/core.ts";
import { Leases, Nodes, typeOf } from "../../src/resources/kinds.ts";
import { controlledBy, type Draft } from "../../src/resources/meta.ts";
import { microTime, sleep } from "../../src/support/clock.ts";

const POOL = "lab.local/pool";
const NAME_PREFIX = "simulated-";
/** Kubernetes gives a silent node 50 seconds. */
const HEARTBEAT_MS = 20_000;

/** For the spec of a Pod that is to be simulated. */
export const ON_SIMULATED_NODES = {
  nodeSelector: { [POOL]: "simulated" },
  tolerations: [{ key: POOL, operator: "Exists" }],
};

export const isSimulated = (nodeName = "") => nodeName.startsWith(NAME_PREFIX);

export function simulatedNode(index: number, podsMax: number): Draft<Node> {
  const name = `${NAME_PREFIX}${index}`;
  const capacity = { cpu: "64", memory: "256Gi", pods: String(podsMax) };
  const status = {
    // From the block that is set aside for benchmarks. Nothing is ever sent there.
    addresses: [{ type: "InternalIP", address: `198.18.${(index + 1) >> 8}.${(index + 1) & 255}` }],
    capacity,
    allocatable: capacity,
    conditions: [{ type: "Ready", status: "True" as const, reason: "Simulated" }],
  };
  return {
    ...typeOf(Nodes),
    metadata: { name, labels: { ...ON_SIMULATED_NODES.nodeSelector, "kubernetes.io/hostname": name } },
    spec: { taints: [{ key: POOL, effect: "NoSchedule" }] },
    status,
  };
}

/** Resolves once Kubernetes will schedule onto the node. It is then kept alive until the signal aborts. */
export async function startNode(source: Source, draft: Draft<Node>): Promise<void> {
  const { store, clock, signal } = source;
  const name = draft.metadata.name ?? "";
  await store.create(Nodes, draft).catch(ignoreAlreadyExists);
  let node = await store.patch(Nodes, { name }, { status: draft.status }, "status");
  void keepAlive(source, node);
  while (node.spec?.taints?.some(({ key }) => key !== POOL) && !signal.aborted) {
    await sleep(clock, 100, signal);
    node = await store.get(Nodes, { name });
  }
}

export async function removeNode({ store }: Source, { metadata }: Draft<Node>): Promise<void> {
  await store.delete(Nodes, { name: metadata.name ?? "" }).catch(ignoreNotFound);
}

async function keepAlive({ store, clock, log, signal }: Source, node: Node): Promise<void> {
  const ref = { namespace: "kube-node-lease", name: node.metadata.name };
  while (!signal.aborted) {
    const spec = { renewTime: microTime(clock.now()) };
    const lease = { ...typeOf(Leases), metadata: { ...ref, ownerReferences: [controlledBy(node)] }, spec };
    try {
      const renewed = await store.patch(Leases, ref, { spec }).catch(ignoreNotFound);
      if (!renewed) await store.create(Leases, lease);
    } catch (error) {
      log.warn(`${ref.name} missed a heartbeat`, { error });
    }
    await sleep(clock, HEARTBEAT_MS, signal);
  }
}

function ignoreAlreadyExists(error: unknown): void {
  if (!isAlreadyExists(error)) throw error;
}
