// On GKE Autopilot the platform picks host ports: we ask with placeholders, and read its answer off the Pod.
import type { Pod } from "../resources/core.ts";
import { isAssignedByRegatta } from "../resources/gameserver-defaults.ts";
import type { GameServerSpec } from "../resources/gameserver.ts";
import { type Draft, withMetadata } from "../resources/meta.ts";
import { Annotation, DEFAULT_PORT_RANGE } from "../resources/names.ts";
import type { Settings } from "../resources/settings.ts";
import { twinsOf, withHostPort } from "./port-shapes.ts";

const PORT_ASSIGNMENT = "autopilot.gke.io/host-port-assignment";
const PRIMARY_CONTAINER = "autopilot.gke.io/primary-container";
const PASSTHROUGH_LABEL = { "agones.dev/port": "autopilot-passthrough" };

export function withPlaceholderPorts(spec: GameServerSpec, { portRanges }: Settings): GameServerSpec {
  const ports = spec.ports?.flatMap((port, i) =>
    twinsOf(isAssignedByRegatta(port) ? withHostPort(port, i + 1) : port),
  );
  if (!ports?.some(isAssignedByRegatta)) return { ...spec, ports };
  const annotations = { [PORT_ASSIGNMENT]: JSON.stringify(portRanges[DEFAULT_PORT_RANGE]) };
  return { ...spec, ports, template: withMetadata({ metadata: {}, ...spec.template }, { annotations }) };
}

/** The spec with the platform's numbers in place of the placeholders. */
export function withAssignedPorts(spec: GameServerSpec, { metadata }: Pod): GameServerSpec {
  const assignment = metadata.annotations?.[PORT_ASSIGNMENT];
  if (!assignment || !spec.ports) return spec;
  const { portsAssigned } = JSON.parse(assignment) as { portsAssigned?: Record<number, number> };
  const ports = spec.ports.map((port) => {
    const assigned = portsAssigned?.[port.hostPort ?? 0];
    return assigned ? withHostPort(port, assigned) : port;
  });
  return { ...spec, ports };
}

export function forAutopilot(
  pod: Draft<Pod>,
  { container = "" }: GameServerSpec,
  { gates }: Settings,
): Draft<Pod> {
  const { labels, annotations: given = {} } = pod.metadata;
  const annotations: typeof given = { [PRIMARY_CONTAINER]: container, ...given };
  // Autopilot refuses this annotation on a Pod that is not of extended duration.
  if (!gates.GKEAutopilotExtendedDurationPods && given[Annotation.autoscalerSafeToEvict] === "false") {
    delete annotations[Annotation.autoscalerSafeToEvict];
  }
  const securityContext = { seccompProfile: { type: "Unconfined" }, ...pod.spec.securityContext };
  return {
    ...pod,
    metadata: {
      ...pod.metadata,
      labels: { ...labels, ...(given[Annotation.passthroughPorts] && PASSTHROUGH_LABEL) },
      annotations,
    },
    spec: { ...pod.spec, securityContext },
  };
}

/** For the Pod webhook, which runs after the platform has picked the host ports. */
export function withPassthroughPorts(pod: Pod): Pod {
  const indices = JSON.parse(pod.metadata.annotations?.[Annotation.passthroughPorts] ?? "{}") as object;
  const byContainer = new Map<string, number[]>(Object.entries(indices));
  const copied = (containers: Pod["spec"]["containers"]) =>
    containers.map((container) => ({
      ...container,
      ports: container.ports?.map((port, i) =>
        port.hostPort && byContainer.get(container.name)?.includes(i)
          ? { ...port, containerPort: port.hostPort }
          : port,
      ),
    }));
  const { containers, initContainers } = pod.spec;
  const spec = {
    ...pod.spec,
    containers: copied(containers),
    initContainers: initContainers && copied(initContainers),
  };
  return { ...pod, spec };
}
