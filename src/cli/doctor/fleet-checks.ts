import { TOKEN_PATH } from "../../gameservers/pod.ts";
import { autoscalerRules } from "../../resources/autoscaler-rules.ts";
import { fleetRules } from "../../resources/fleet-rules.ts";
import { isAssignedByRegatta, specWithDefaults } from "../../resources/gameserver-defaults.ts";
import { controllerOf, keyOf } from "../../resources/meta.ts";
import { standingOf } from "../../resources/node-standing.ts";
import { progressOf } from "../fleet-progress.ts";
import { plural } from "../terminal.ts";
import { type Check, fault, note, ok } from "./finding.ts";

export const ports: Check = function* ({ settings, fleets, autoscalers, nodes }) {
  const nodeCount = nodes.filter((node) => standingOf(node) === "open").length;
  for (const [range, { min, max }] of Object.entries(settings.portRanges)) {
    const needed = { now: 0, atMost: 0 };
    for (const { metadata, spec } of fleets) {
      const each =
        specWithDefaults(spec.template.spec).ports?.filter(
          (port) => isAssignedByRegatta(port) && port.range === range,
        ).length ?? 0;
      const autoscaler = autoscalers.find(
        (one) => one.metadata.namespace === metadata.namespace && one.spec.fleetName === metadata.name,
      );
      needed.now += each * spec.replicas;
      needed.atMost += each * Math.max(spec.replicas, autoscaler?.spec.policy.buffer?.maxReplicas ?? 0);
    }
    const held = (max - min + 1) * nodeCount;
    const level = needed.now > held ? fault : needed.atMost > held ? note : ok;
    yield level(
      `range ${range} has ${held} ports on ${plural(nodeCount, "node")}; fleets need ${needed.now}, and up to ${needed.atMost}`,
    );
  }
};

export const stalledFleets: Check = function* ({ fleets }) {
  const stalled = fleets.filter((fleet) => progressOf(fleet).obstacle);
  for (const fleet of stalled) yield fault(`${keyOf(fleet.metadata)}: ${progressOf(fleet).obstacle}`);
  if (stalled.length === 0) yield ok("no fleet is stalled");
};

/** What would differ once Regatta has replaced Agones. */
export const takeover: Check = function* ({ fleets, autoscalers, servers, settings }) {
  const refusals = [
    ...fleets.map((fleet) => ({
      object: fleet,
      causes: [...(fleetRules.check?.(fleet, { settings }) ?? [])],
    })),
    ...autoscalers.map((each) => ({
      object: each,
      causes: [...(autoscalerRules.check?.(each, { settings }) ?? [])],
    })),
  ];
  for (const { object, causes } of refusals) {
    for (const { field, message } of causes)
      yield fault(`${object.kind} ${keyOf(object.metadata)} could not be applied anew: ${field}: ${message}`);
  }
  const templates = [
    ...fleets.map((fleet) => ({ object: fleet, spec: fleet.spec.template.spec })),
    ...servers
      .filter((server) => !controllerOf(server))
      .map((server) => ({ object: server, spec: server.spec })),
  ];
  for (const { object, spec } of templates) {
    const label = `${object.kind} ${keyOf(object.metadata)}`;
    const { container: game, health, template } = specWithDefaults(spec);
    const { containers, initContainers = [], serviceAccountName } = template.spec;
    const losing = [...initContainers, ...containers].filter(
      ({ name, volumeMounts }) =>
        !serviceAccountName &&
        name !== game &&
        !volumeMounts?.some(({ mountPath }) => mountPath === TOKEN_PATH),
    );
    if (losing.length > 0)
      yield note(
        `${label}: in new Pods, ${losing.map(({ name }) => name).join(", ")} will get no service account token`,
      );
    if (!health?.disabled && containers.some(({ name, livenessProbe }) => name === game && livenessProbe)) {
      yield note(`${label}: its game has its own liveness probe, and in new Pods must send health pings too`);
    }
  }
  yield note(
    "idle servers on cordoned nodes will be replaced elsewhere; docs/compatibility.md lists every difference",
  );
};
