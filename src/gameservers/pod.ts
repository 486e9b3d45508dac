// The Pod that runs a GameServer.
import type { Container, ContainerPort, Pod, PodSpec, Probe } from "../resources/core.ts";
import type { GameServer, GameServerPort } from "../resources/gameserver.ts";
import { Pods, typeOf } from "../resources/kinds.ts";
import { controlledBy, type Draft } from "../resources/meta.ts";
import { Annotation, GAME_POD_ROLE, Label, SIDECAR_PROBE_PORT } from "../resources/names.ts";
import type { Settings } from "../resources/settings.ts";
import { VERSION } from "../support/version.ts";
import { forAutopilot } from "./autopilot.ts";
import { sdkPortsOf, sidecarFor } from "./sidecar.ts";

export const TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
/** It holds nothing. An emptyDir would too, but would make `kubectl drain` refuse the Pod for its local storage. */
const MASK_VOLUME = { name: "regatta-no-token", downwardAPI: {} };
const GAME_PROBE_TIMEOUT_SECONDS = 10;

const NEAR_OTHER_GAMES = {
  weight: 100,
  podAffinityTerm: {
    topologyKey: "kubernetes.io/hostname",
    labelSelector: { matchLabels: { [Label.role]: GAME_POD_ROLE } },
  },
};

export function podFor(server: GameServer, settings: Settings): Draft<Pod> {
  const pod = { ...typeOf(Pods), metadata: metadataFor(server), spec: specFor(server, settings) };
  return settings.platform === "gke-autopilot" ? forAutopilot(pod, server.spec, settings) : pod;
}

function metadataFor(server: GameServer): Draft<Pod>["metadata"] {
  const { name, namespace } = server.metadata;
  const { labels, annotations } = server.spec.template.metadata ?? {};
  const safe = server.status.eviction?.safe ?? "Never";
  return {
    name,
    namespace,
    ownerReferences: [controlledBy(server)],
    labels: {
      [Label.safeToEvict]: String(safe !== "Never"),
      ...labels,
      [Label.role]: GAME_POD_ROLE,
      [Label.gameServer]: name,
    },
    annotations: {
      [Annotation.autoscalerSafeToEvict]: String(safe === "Always"),
      ...annotations,
      [Annotation.container]: server.spec.container ?? "",
      [Annotation.sdkVersion]: VERSION,
      ...passthroughAnnotation(server),
    },
  };
}

function specFor(server: GameServer, settings: Settings): PodSpec {
  const given = server.spec.template.spec;
  const isNative = settings.gates.SidecarContainers;
  const usesOurAccount = !given.serviceAccountName;
  const prepared = (container: Container) => prepare(container, server, usesOurAccount);
  const sidecar = sidecarFor(server, settings);
  const containers = given.containers.map(prepared);
  const initContainers = given.initContainers?.map(prepared);
  const { pullSecret, serviceAccount } = settings.sidecar;
  return {
    ...given,
    hostname: given.hostname || server.metadata.name.replaceAll(".", "-"),
    restartPolicy: given.restartPolicy ?? (isNative ? "Never" : undefined),
    serviceAccountName: given.serviceAccountName || serviceAccount,
    containers: isNative ? containers : [sidecar, ...containers],
    initContainers: isNative ? [sidecar, ...(initContainers ?? [])] : initContainers,
    volumes: usesOurAccount ? [...(given.volumes ?? []), MASK_VOLUME] : given.volumes,
    imagePullSecrets: pullSecret
      ? [...(given.imagePullSecrets ?? []), { name: pullSecret }]
      : given.imagePullSecrets,
    affinity: server.spec.scheduling === "Distributed" ? given.affinity : packed(given.affinity),
  };
}

function packed(affinity: PodSpec["affinity"]): PodSpec["affinity"] {
  const preferred = affinity?.podAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const preferredDuringSchedulingIgnoredDuringExecution = [...preferred, NEAR_OTHER_GAMES];
  return {
    ...affinity,
    podAffinity: { ...affinity?.podAffinity, preferredDuringSchedulingIgnoredDuringExecution },
  };
}

function prepare(container: Container, server: GameServer, masksToken: boolean): Container {
  const { grpcPort, httpPort } = sdkPortsOf(server);
  const sdkEnv = [
    { name: "AGONES_SDK_GRPC_PORT", value: String(grpcPort) },
    { name: "AGONES_SDK_HTTP_PORT", value: String(httpPort) },
  ];
  const { env = [], ports = [], volumeMounts = [], livenessProbe } = container;
  const allPorts = [...ports, ...portsIn(container, server).map(containerPortFor)];
  const isMasked = masksToken && !volumeMounts.some(({ mountPath }) => mountPath === TOKEN_PATH);
  return {
    ...container,
    env: [...env.filter(({ name }) => !sdkEnv.some((ours) => ours.name === name)), ...sdkEnv],
    ports: allPorts.length > 0 ? allPorts : undefined,
    volumeMounts: isMasked
      ? [...volumeMounts, { name: MASK_VOLUME.name, mountPath: TOKEN_PATH, readOnly: true }]
      : container.volumeMounts,
    livenessProbe:
      livenessProbe ?? (container.name === server.spec.container ? gameProbe(server) : undefined),
  };
}

function gameProbe({ spec: { health = {} } }: GameServer): Probe | undefined {
  if (health.disabled) return undefined;
  const { initialDelaySeconds, periodSeconds, failureThreshold } = health;
  const httpGet = { path: "/gshealthz", port: SIDECAR_PROBE_PORT };
  // The kubelet kills the game when this fails, which a sidecar that is only slow must not bring about.
  return {
    httpGet,
    initialDelaySeconds,
    periodSeconds,
    failureThreshold,
    timeoutSeconds: GAME_PROBE_TIMEOUT_SECONDS,
  };
}

/** A port without a number, which None allows, has nothing to declare. */
function portsIn({ name }: Container, { spec }: GameServer): GameServerPort[] {
  return (
    spec.ports?.filter((port) => (port.container || spec.container) === name && port.containerPort) ?? []
  );
}

function containerPortFor({
  containerPort = 0,
  hostPort,
  protocol,
  portPolicy,
}: GameServerPort): ContainerPort {
  return { containerPort, hostPort: portPolicy === "None" ? undefined : hostPort, protocol };
}

function passthroughAnnotation(server: GameServer) {
  const { containers, initContainers = [] } = server.spec.template.spec;
  const entries = [...initContainers, ...containers].flatMap((container) => {
    const offset = container.ports?.length ?? 0;
    const indices = portsIn(container, server).flatMap((port, i) =>
      port.portPolicy === "Passthrough" ? offset + i : [],
    );
    return indices.length > 0 ? [[container.name, indices]] : [];
  });
  return entries.length > 0 && { [Annotation.passthroughPorts]: JSON.stringify(Object.fromEntries(entries)) };
}
