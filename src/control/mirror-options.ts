// What is cached of Kubernetes' own kinds: only game Pods, and only the fields that Regatta reads.
import type { Container, ContainerStatus, Node, Pod } from "../resources/core.ts";
import { type Kind, Nodes, Pods } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/meta.ts";
import { GAME_POD_ROLE, Label } from "../resources/names.ts";
import type { MirrorOptions } from "./mirror.ts";

function trimContainer({ name, restartPolicy, resources }: Container): Container {
  return { name, restartPolicy, resources };
}

function trimContainerStatus({ name, containerID, restartCount, state, lastState }: ContainerStatus) {
  return { name, containerID, restartCount, state, lastState };
}

function trimPod({ apiVersion, kind, metadata, spec, status = {} }: Pod): Pod {
  const { phase, reason, message, podIPs, conditions, containerStatuses, initContainerStatuses } = status;
  return {
    apiVersion,
    kind,
    metadata: { ...metadata, managedFields: undefined },
    spec: {
      nodeName: spec.nodeName,
      restartPolicy: spec.restartPolicy,
      containers: spec.containers.map(trimContainer),
      initContainers: spec.initContainers?.map(trimContainer),
    },
    status: {
      phase,
      reason,
      message,
      podIPs,
      conditions: conditions?.filter(({ type }) => type === "PodScheduled" || type === "DisruptionTarget"),
      containerStatuses: containerStatuses?.map(trimContainerStatus),
      initContainerStatuses: initContainerStatuses?.map(trimContainerStatus),
    },
  };
}

function trimNode({ apiVersion, kind, metadata, spec = {}, status = {} }: Node): Node {
  return {
    apiVersion,
    kind,
    metadata: { ...metadata, managedFields: undefined },
    spec: { unschedulable: spec.unschedulable, taints: spec.taints },
    status: { addresses: status.addresses, allocatable: status.allocatable },
  };
}

const OPTIONS = new Map<Kind, unknown>([
  [Pods, { scope: { labelSelector: `${Label.role}=${GAME_POD_ROLE}` }, trim: trimPod }],
  [Nodes, { trim: trimNode }],
]);

export function mirrorOptions<T extends KubeObject>(kind: Kind<T>): MirrorOptions<T> | undefined {
  return OPTIONS.get(kind) as MirrorOptions<T> | undefined;
}
