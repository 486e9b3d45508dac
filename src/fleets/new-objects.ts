// The objects that Fleets and sets make.
import type { Fleet, GameServerSet } from "../resources/fleet.ts";
import { newGameServer } from "../resources/gameserver-defaults.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers, GameServerSets, typeOf } from "../resources/kinds.ts";
import { ANNOTATIONS_BYTES_MAX } from "../resources/labels.ts";
import { controlledBy, type Draft, type StringMap } from "../resources/meta.ts";
import { Annotation, Label } from "../resources/names.ts";
import type { Settings } from "../resources/settings.ts";
import { stringifyJson } from "../support/json.ts";

function childOf(parent: Fleet | GameServerSet, labels: StringMap, annotations?: StringMap) {
  const given = parent.spec.template.metadata;
  return {
    generateName: `${parent.metadata.name}-`,
    namespace: parent.metadata.namespace,
    labels: { ...given?.labels, ...labels },
    annotations: { ...given?.annotations, ...annotations },
    ownerReferences: [controlledBy(parent)],
  };
}

/** With its defaults, so that it needs neither the webhook nor a write of its own for them. */
export function newMember(
  set: GameServerSet,
  settings: Settings,
): Draft<GameServer> & Pick<GameServer, "status"> {
  const { name, labels } = set.metadata;
  const metadata = childOf(set, { [Label.set]: name, [Label.fleet]: labels?.[Label.fleet] ?? "" });
  const spec = { ...set.spec.template.spec, scheduling: set.spec.scheduling };
  const server = newGameServer({ ...typeOf(GameServers), metadata, spec }, settings);
  return { ...server, status: { ...server.status, state: "Creating" } };
}

export function newSet(
  fleet: Fleet,
  replicas: number,
  previous: GameServerSet | undefined,
): Draft<GameServerSet> {
  const { scheduling, priorities, allocationOverflow, template } = fleet.spec;
  const labels = { [Label.fleet]: fleet.metadata.name };
  return {
    ...typeOf(GameServerSets),
    metadata: childOf(fleet, labels, undoAnnotation(previous)),
    spec: { replicas, scheduling, priorities, allocationOverflow, template },
  };
}

/** Old sets are deleted once they are empty, so this is what `regatta rollout undo` goes back to. */
export function undoAnnotation(previous: GameServerSet | undefined): StringMap | undefined {
  const text = previous && stringifyJson(previous.spec.template);
  return text && text.length < ANNOTATIONS_BYTES_MAX / 4
    ? { [Annotation.previousTemplate]: text }
    : undefined;
}
