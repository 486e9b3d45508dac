import { ignoreNotFound, isConflict } from "../../resources/api-error.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import {
  Fleets,
  GameServers,
  GameServerSets,
  type Kind,
  Namespaces,
  Nodes,
  Pods,
} from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { Label } from "../../resources/names.ts";
import { isInUse } from "../../resources/states.ts";
import { sleep, systemClock } from "../../support/clock.ts";
import { confirm } from "../confirm.ts";
import { CommandError, Exit, usageError } from "../exit.ts";
import { readManifests } from "../manifests/files.ts";
import { Findings } from "../manifests/findings.ts";
import { place } from "../manifests/placement.ts";
import { checkShape } from "../manifests/shape.ts";
import type { ApiOptions, OutputOptions, WaitOptions } from "../options.ts";
import { isDataFormat, listOf, printData } from "../output.ts";
import { select, type SelectOptions } from "../selection.ts";
import { connect, type Session } from "../session.ts";
import { labelOf, parseTargets } from "../targets.ts";
import { plural, print, tell } from "../terminal.ts";

export interface DeleteOptions extends ApiOptions, OutputOptions, SelectOptions, WaitOptions {
  filename?: string[];
  all?: boolean;
  force?: boolean;
  ignoreNotFound?: boolean;
}

interface Doomed {
  kind: Kind;
  object: KubeObject;
}

const NAMES_SHOWN_MAX = 10;
const POLL_MS = 200;

/** For each kind whose removal ends servers: the name of the one that a server depends on. */
const DEPENDENCIES = new Map<Kind, (server: GameServer) => string | undefined>([
  [GameServers, ({ metadata }) => metadata.name],
  [Pods, ({ metadata }) => metadata.name],
  [GameServerSets, ({ metadata }) => metadata.labels?.[Label.set]],
  [Fleets, ({ metadata }) => metadata.labels?.[Label.fleet]],
  [Namespaces, ({ metadata }) => metadata.namespace],
  [Nodes, ({ status }) => status.nodeName],
]);

export async function remove(words: string[], options: DeleteOptions): Promise<void> {
  if (words.length > 0 === (options.filename !== undefined)) {
    throw usageError("name objects, as in `regatta delete fleet guess`, or files with -f");
  }
  const session = await connect(options);
  const doomed = options.filename
    ? await inFiles(session, options.filename, options)
    : await named(session, words, options);
  const agreed = new Set<string>();
  const askAbout = async (servers: GameServer[]) => {
    const matches = servers.filter((server) => isInUse(server) && !agreed.has(server.metadata.uid));
    if (matches.length > 0 && !options.force) await confirm(stakesOf(matches), "End them?");
    for (const { metadata } of matches) agreed.add(metadata.uid);
  };
  if (!options.force) await askAbout(await serversEndedBy(session, doomed));

  for (const { kind, object } of doomed) {
    if (kind === GameServers && !options.force) await removeServer(session, object as GameServer, askAbout);
    else
      await session.store
        .delete(kind, object.metadata, { preconditions: { uid: object.metadata.uid } })
        .catch(ignoreNotFound);
    const label = labelOf(kind, object.metadata.name);
    if (!isDataFormat(options.output)) print(options.output === "name" ? label : `${label} deleted`);
  }
  if (isDataFormat(options.output)) printData(listOf(doomed.map(({ object }) => object)), options.output);
  else if (doomed.length === 0) tell("None found.");
  if (options.wait) await untilGone(session, doomed, Date.now() + options.timeout);
}

async function named(session: Session, words: string[], options: DeleteOptions): Promise<Doomed[]> {
  const doomed: Doomed[] = [];
  for (const target of parseTargets(words)) {
    if (!target.name && !options.all && !options.selector?.trim() && !options.fieldSelector?.trim()) {
      throw usageError(`name the ${target.kind.plural} to delete, or add --selector or --all`);
    }
    const objects = await select(session, target, options).catch(missingHandler(options));
    for (const object of objects ?? []) doomed.push({ kind: target.kind, object });
  }
  return doomed;
}

async function inFiles(session: Session, paths: string[], options: DeleteOptions): Promise<Doomed[]> {
  const findings = new Findings();
  const shaped = (await readManifests(paths, findings)).map((manifest) => checkShape(manifest, findings));
  const manifests = await place(session, shaped, options, findings);
  findings.settle("nothing was deleted");
  const doomed: Doomed[] = [];
  for (const { kind, metadata, file } of manifests) {
    const { name, namespace } = metadata;
    if (!name) throw new Error(`a ${kind.kind} in ${file} has no name to delete it by`);
    const object = await session.store.get(kind, { name, namespace }).catch(missingHandler(options));
    if (object) doomed.push({ kind, object });
  }
  return doomed;
}

const missingHandler = (options: DeleteOptions) => (options.ignoreNotFound ? ignoreNotFound : undefined);

async function serversEndedBy({ store }: Session, doomed: Doomed[]): Promise<GameServer[]> {
  const risky = doomed.filter(({ kind }) => DEPENDENCIES.has(kind));
  const keyOf = (kind: Kind, namespace?: string, name?: string) =>
    `${kind.kind}/${kind.namespaced ? namespace : ""}/${name}`;
  const keys = new Set(
    risky.map(({ kind, object: { metadata } }) => keyOf(kind, metadata.namespace, metadata.name)),
  );
  const namespaces = new Set(
    risky.map(({ kind, object: { metadata } }) => (kind === Namespaces ? metadata.name : metadata.namespace)),
  );
  // A Node has no namespace, and may run the servers of any.
  const scopes = namespaces.has(undefined) ? [{}] : [...namespaces].map((namespace) => ({ namespace }));
  const listings = await Promise.all(scopes.map((scope) => store.list(GameServers, scope)));
  return listings
    .flatMap(({ items }) => items)
    .filter((server) =>
      [...DEPENDENCIES].some(([kind, nameOf]) =>
        keys.has(keyOf(kind, server.metadata.namespace, nameOf(server))),
      ),
    );
}

function stakesOf(matches: GameServer[]): string {
  const names = matches
    .slice(0, NAMES_SHOWN_MAX)
    .map(({ metadata, status }) => `  ${metadata.name} (${status.state})`);
  if (matches.length > NAMES_SHOWN_MAX) names.push(`  and ${matches.length - NAMES_SHOWN_MAX} more`);
  return `This would end ${plural(matches.length, "match", "matches")} in play:\n${names.join("\n")}`;
}

/** The version guard makes this lose to an allocation that lands first, which the user is then asked about. */
async function removeServer(
  { store }: Session,
  seen: GameServer,
  askAbout: (servers: GameServer[]) => Promise<void>,
): Promise<void> {
  let server: GameServer | undefined = seen;
  while (server?.metadata.uid === seen.metadata.uid) {
    await askAbout([server]);
    const { uid, resourceVersion } = server.metadata;
    try {
      return await store
        .delete(GameServers, seen.metadata, { preconditions: { uid, resourceVersion } })
        .catch(ignoreNotFound);
    } catch (error) {
      if (!isConflict(error)) throw error;
      server = await store.get(GameServers, seen.metadata).catch(ignoreNotFound);
    }
  }
}

async function untilGone({ store }: Session, doomed: Doomed[], deadline: number): Promise<void> {
  for (const {
    kind,
    object: { metadata },
  } of doomed) {
    while ((await store.get(kind, metadata).catch(ignoreNotFound))?.metadata.uid === metadata.uid) {
      if (Date.now() >= deadline) {
        throw new CommandError(
          Exit.timedOut,
          `${labelOf(kind, metadata.name)} is being deleted, but has not gone yet`,
        );
      }
      await sleep(systemClock, POLL_MS);
    }
  }
}
