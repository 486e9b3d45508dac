import { setsOfFleet } from "../../fleets/sets-of-fleet.ts";
import type { Fleet, GameServerTemplate } from "../../resources/fleet.ts";
import { Fleets, GameServerSets } from "../../resources/kinds.ts";
import { Annotation, Label } from "../../resources/names.ts";
import { parseJson } from "../../support/json.ts";
import { despiteConflicts } from "../conflicts.ts";
import { showFilling } from "../fill.ts";
import type { ApiOptions, WaitOptions } from "../options.ts";
import { connect, type Session } from "../session.ts";
import { labelOf, parseOneTarget } from "../targets.ts";
import { print } from "../terminal.ts";

type Options = ApiOptions & WaitOptions;

export async function status(words: string[], options: Options): Promise<void> {
  const { name } = parseOneTarget(words, [Fleets]);
  const session = await connect(options);
  await showFilling(session, [await session.store.get(Fleets, { namespace: session.namespace, name })], {
    ...options,
    wait: true,
  });
  print(`${labelOf(Fleets, name)} is rolled out`);
}

export function restart(words: string[], options: Options): Promise<void> {
  const annotations = { "regatta/restarted-at": new Date().toISOString() };
  return changeTemplate(words, options, "restarted", async ({ spec }) => ({
    ...spec.template,
    metadata: {
      ...spec.template.metadata,
      annotations: { ...spec.template.metadata?.annotations, ...annotations },
    },
  }));
}

export function undo(words: string[], options: Options): Promise<void> {
  return changeTemplate(words, options, "rolled back", async (fleet, { store }) => {
    const { namespace, name } = fleet.metadata;
    const { items } = await store.list(GameServerSets, {
      namespace,
      labelSelector: `${Label.fleet}=${name}`,
    });
    const { active } = setsOfFleet(fleet, items);
    const previous = active?.metadata.annotations?.[Annotation.previousTemplate];
    if (!previous) throw new Error(`${labelOf(Fleets, name)} has no earlier template on record`);
    return parseJson(previous) as GameServerTemplate;
  });
}

async function changeTemplate(
  words: string[],
  options: Options,
  done: string,
  change: (fleet: Fleet, session: Session) => Promise<GameServerTemplate>,
) {
  const { name } = parseOneTarget(words, [Fleets]);
  const session = await connect(options);
  const { store, namespace } = session;
  const changed = await despiteConflicts(async () => {
    const fleet = await store.get(Fleets, { namespace, name });
    const template = await change(fleet, session);
    return store.update(Fleets, { ...fleet, spec: { ...fleet.spec, template } });
  });
  print(`${labelOf(Fleets, name)} ${done}`);
  await showFilling(session, [changed], options);
}
