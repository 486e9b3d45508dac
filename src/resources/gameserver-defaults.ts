import { VERSION } from "../support/version.ts";
import type { GameServer, GameServerPort, GameServerSpec, Health } from "./gameserver.ts";
import { type Draft, withMetadata } from "./meta.ts";
import { Annotation, DEFAULT_PORT_RANGE, FINALIZER, SDK_GRPC_PORT, SDK_HTTP_PORT } from "./names.ts";
import type { Settings } from "./settings.ts";

export const isAssignedByRegatta = ({ portPolicy }: GameServerPort) =>
  portPolicy === "Dynamic" || portPolicy === "Passthrough";

function healthWithDefaults(health: Health = {}): Health {
  if (health.disabled) return health;
  return {
    ...health,
    initialDelaySeconds: health.initialDelaySeconds || 5,
    periodSeconds: health.periodSeconds || 5,
    failureThreshold: health.failureThreshold || 3,
  };
}

export function specWithDefaults(spec: GameServerSpec): GameServerSpec {
  const { containers } = spec.template.spec;
  const container = containers.length === 1 ? containers[0]?.name : spec.container;
  return {
    ...spec,
    container,
    ports: spec.ports?.map((port) => ({
      ...port,
      portPolicy: port.portPolicy ?? "Dynamic",
      range: port.range || DEFAULT_PORT_RANGE,
      protocol: port.protocol ?? "UDP",
      container: port.container || container,
    })),
    health: healthWithDefaults(spec.health),
    scheduling: spec.scheduling ?? "Packed",
    sdkServer: { logLevel: "Info", grpcPort: SDK_GRPC_PORT, httpPort: SDK_HTTP_PORT, ...spec.sdkServer },
    eviction: { safe: "Never", ...spec.eviction },
  };
}

/** A Pod template that lets the cluster autoscaler evict it overrides `eviction.safe`. Gets a defaulted spec. */
export function evictionSafetyOf({ template, eviction }: GameServerSpec) {
  return template.metadata?.annotations?.[Annotation.autoscalerSafeToEvict] === "true"
    ? "Always"
    : eviction?.safe;
}

/** A server as it is first stored. Any status that was given is dropped, so a re-applied export starts afresh. */
export function newGameServer(
  given: Draft<GameServer>,
  { gates }: Settings,
): Draft<GameServer> & Pick<GameServer, "status"> {
  const spec = specWithDefaults(given.spec);
  const { metadata } = withMetadata(given, { annotations: { [Annotation.sdkVersion]: VERSION } });
  const finalizers = [...(metadata.finalizers ?? []).filter((name) => name !== FINALIZER), FINALIZER];
  return {
    ...given,
    metadata: { ...metadata, finalizers },
    spec,
    status: {
      state: spec.ports?.some(isAssignedByRegatta) ? "PortAllocation" : "Creating",
      ports: null,
      address: "",
      addresses: null,
      nodeName: "",
      reservedUntil: null,
      players: gates.PlayerTracking
        ? { count: 0, capacity: spec.players?.initialCapacity ?? 0, ids: null }
        : null,
      counters: spec.counters ?? undefined,
      lists: spec.lists ?? undefined,
      eviction: { safe: evictionSafetyOf(spec) },
    },
  };
}
