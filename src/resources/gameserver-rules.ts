import { isIP } from "node:net";
import { own } from "../support/json.ts";
import type { Cause } from "./api-error.ts";
import { forbidden, invalidValue, notSupported, required, tooLong } from "./causes.ts";
import type { Container } from "./core.ts";
import { isAssignedByRegatta, newGameServer } from "./gameserver-defaults.ts";
import {
  type GameServer,
  type GameServerPort,
  type GameServerSpec,
  GameServerSpecSchema,
  GameServerStatusSchema,
} from "./gameserver.ts";
import { GameServers } from "./kinds.ts";
import { checkMetadata, LABEL_LENGTH_MAX } from "./labels.ts";
import type { ObjectMeta } from "./meta.ts";
import { Annotation, DEFAULT_PORT_RANGE } from "./names.ts";
import { SERVER_OPTIONS } from "./known-options.ts";
import { checkOptions } from "./options.ts";
import { parseQuantity } from "./quantity.ts";
import { AGE_COLUMN, type Rules } from "./rules.ts";
import type { Settings } from "./settings.ts";

export const gameServerRules: Rules<GameServer> = {
  kind: GameServers,
  description: "One dedicated game server and the Pod that runs it.",
  spec: GameServerSpecSchema,
  status: GameServerStatusSchema,
  columns: [
    { name: "State", type: "string", jsonPath: ".status.state" },
    { name: "Address", type: "string", jsonPath: ".status.address" },
    { name: "Port", type: "string", jsonPath: ".status.ports[0].port" },
    { name: "Node", type: "string", jsonPath: ".status.nodeName" },
    AGE_COLUMN,
  ],
  selectableFields: ["status.state", "status.nodeName"],

  withDefaults: (server, { settings, old }) => (old ? server : newGameServer(server, settings)),

  *check({ metadata, spec }, { settings, old }) {
    if (old) return;
    yield* checkName(metadata);
    const devAddress = metadata.annotations?.[Annotation.devAddress];
    yield* checkSpec(spec, "spec", settings, devAddress);
    yield* checkOptions(SERVER_OPTIONS, metadata.annotations, "metadata.annotations");
  },
};

/** Names become label values, which are shorter than names may be. */
export function* checkName({ name = "" }: Partial<ObjectMeta>): Iterable<Cause> {
  if (name.length > LABEL_LENGTH_MAX) yield tooLong("metadata.name", LABEL_LENGTH_MAX);
}

/** Checks a defaulted spec. */
export function* checkSpec(
  spec: GameServerSpec,
  path: string,
  settings: Settings,
  devAddress?: string,
): Iterable<Cause> {
  const { gates } = settings;
  if (spec.players && !gates.PlayerTracking) yield gateIsOff(`${path}.players`, "PlayerTracking");
  if (spec.counters && !gates.CountsAndLists) yield gateIsOff(`${path}.counters`, "CountsAndLists");
  if (spec.lists && !gates.CountsAndLists) yield gateIsOff(`${path}.lists`, "CountsAndLists");

  if (devAddress === undefined) {
    yield* checkContainerName(spec, `${path}.container`);
    for (const [i, port] of (spec.ports ?? []).entries())
      yield* checkPort(port, spec, `${path}.ports[${i}]`, settings);
    for (const group of ["initContainers", "containers"] as const) {
      for (const [i, container] of (spec.template.spec[group] ?? []).entries()) {
        yield* checkResources(container, `${path}.template.spec.${group}[${i}].resources`);
      }
    }
    if (settings.platform === "gke-autopilot") yield* checkForAutopilot(spec, path, settings);
  } else {
    yield* checkForDevelopment(spec, path, devAddress);
  }
  yield* checkMetadata(spec.template.metadata, `${path}.template.metadata`);
}

export function gateIsOff(field: string, gate: keyof Settings["gates"]): Cause {
  return forbidden(field, `Value cannot be set unless feature flag ${gate} is enabled`);
}

function* checkContainerName({ container = "", template }: GameServerSpec, path: string): Iterable<Cause> {
  const { containers } = template.spec;
  if (container === "" && containers.length > 1) {
    yield required(path, "Container is required when using multiple containers in the pod template");
  }
  if (!containers.some(({ name }) => name === container)) {
    yield invalidValue(path, container, `Could not find a container named ${container}`);
  }
}

function* checkPort(
  port: GameServerPort,
  spec: GameServerSpec,
  path: string,
  settings: Settings,
): Iterable<Cause> {
  const { portPolicy, containerPort, hostPort, container, range = DEFAULT_PORT_RANGE } = port;
  if ((portPolicy === "Dynamic" || portPolicy === "Static") && !containerPort) {
    yield required(
      `${path}.containerPort`,
      "ContainerPort must be defined for Dynamic and Static PortPolicies",
    );
  }
  if (portPolicy === "Passthrough" && containerPort) {
    yield required(`${path}.containerPort`, "ContainerPort cannot be specified with Passthrough PortPolicy");
  }
  if (isAssignedByRegatta(port) && hostPort) {
    yield forbidden(
      `${path}.hostPort`,
      "HostPort cannot be specified with a Dynamic or Passthrough PortPolicy",
    );
  }
  if (portPolicy === "Static" && !hostPort)
    yield required(`${path}.hostPort`, "a Static port needs its hostPort");
  if (isAssignedByRegatta(port) && settings.platform === "generic" && !own(settings.portRanges, range)) {
    yield notSupported(`${path}.range`, range, Object.keys(settings.portRanges));
  }

  const { containers, initContainers = [] } = spec.template.spec;
  const listeners = [
    ...containers,
    ...initContainers.filter(({ restartPolicy }) => restartPolicy === "Always"),
  ];
  if (spec.container && !listeners.some(({ name }) => name === container)) {
    const why = "Container must be empty or the name of a container in the pod template";
    yield invalidValue(`${path}.container`, container, why);
  }
}

function* checkResources({ resources = {} }: Container, path: string): Iterable<Cause> {
  const amount = (quantity: string | number) => parseQuantity(quantity) ?? 0;
  for (const side of ["limits", "requests"] as const) {
    for (const [name, quantity] of Object.entries(resources[side] ?? {})) {
      if (amount(quantity) >= 0) continue;
      yield invalidValue(`${path}.${side}[${name}]`, String(quantity), "must be greater than or equal to 0");
    }
  }
  for (const [name, request] of Object.entries(resources.requests ?? {})) {
    const limit = own(resources.limits, name);
    if (limit === undefined || amount(request) <= amount(limit)) continue;
    yield invalidValue(
      `${path}.requests`,
      String(request),
      `must be less than or equal to ${name} limit of ${limit}`,
    );
  }
}

export function* checkSchedulingForAutopilot(scheduling: string | undefined, path: string): Iterable<Cause> {
  if (scheduling === "Distributed")
    yield invalidValue(path, scheduling, "scheduling must be Packed on GKE Autopilot");
}

function* checkForAutopilot(spec: GameServerSpec, path: string, { gates }: Settings): Iterable<Cause> {
  yield* checkSchedulingForAutopilot(spec.scheduling, `${path}.scheduling`);
  for (const [i, { portPolicy, range }] of (spec.ports ?? []).entries()) {
    if (portPolicy === "Static") {
      yield invalidValue(
        `${path}.ports[${i}].portPolicy`,
        portPolicy,
        "GKE Autopilot picks host ports itself",
      );
    }
    if (range !== DEFAULT_PORT_RANGE && portPolicy !== "None") {
      yield invalidValue(`${path}.ports[${i}].range`, range, "GKE Autopilot has only the default range");
    }
  }
  if (spec.eviction?.safe === "OnUpgrade" && !gates.GKEAutopilotExtendedDurationPods) {
    yield invalidValue(
      `${path}.eviction.safe`,
      "OnUpgrade",
      "needs the GKEAutopilotExtendedDurationPods gate",
    );
  }
}

function* checkForDevelopment(spec: GameServerSpec, path: string, address: string): Iterable<Cause> {
  if (!isIP(address))
    yield invalidValue(`metadata.annotations.${Annotation.devAddress}`, address, "must be an IP address");
  for (const [i, { hostPort, portPolicy }] of (spec.ports ?? []).entries()) {
    if (!hostPort) yield required(`${path}.ports[${i}].hostPort`, "a development server needs each hostPort");
    if (portPolicy !== "Static")
      yield required(`${path}.ports[${i}].portPolicy`, "a development server's ports must be Static");
  }
}
