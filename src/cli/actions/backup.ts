// A backup holds what users declared. Servers are running processes, which no file can bring back.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Store } from "../../control/store.ts";
import { dataFolder } from "../../local/data-folder.ts";
import { writePrivate } from "../../local/private-files.ts";
import { LOGS_SECRET } from "../../postmortems/last-logs.ts";
import { ApiError, ignoreNotFound } from "../../resources/api-error.ts";
import { Annotation } from "../../resources/names.ts";
import {
  AllocationPolicies,
  FleetAutoscalers,
  Fleets,
  GameServers,
  GameServerSets,
  type Kind,
  Namespaces,
  Secrets,
} from "../../resources/kinds.ts";
import { controllerOf, isDeleting, type KubeObject } from "../../resources/meta.ts";
import { isRecord, parseJson, stringifyJson } from "../../support/json.ts";
import { messageOf } from "../../support/log.ts";
import { despiteConflicts } from "../conflicts.ts";
import { connect } from "../session.ts";
import { labelOf } from "../targets.ts";
import { plural, print, tell } from "../terminal.ts";

/** In an order in which they can be created. */
const KINDS: Kind[] = [
  Namespaces,
  Secrets,
  AllocationPolicies,
  Fleets,
  GameServerSets,
  GameServers,
  FleetAutoscalers,
];

function isDeclared(object: KubeObject): boolean {
  const { name, annotations } = object.metadata;
  if (controllerOf(object) || isDeleting(object) || (object.kind === Secrets.kind && name === LOGS_SECRET))
    return false;
  return object.kind !== GameServers.kind || annotations?.[Annotation.devAddress] !== undefined;
}

export async function backup(file: string, { dataDir }: { dataDir?: string }): Promise<void> {
  const { store } = await connect({ dataDir: dataFolder(dataDir).root });
  const listings = await Promise.all(KINDS.map((kind) => store.list(kind)));
  const items = listings
    .flatMap((listing) => listing.items.filter(isDeclared))
    .map(({ metadata: { name, namespace, labels, annotations }, ...object }) => ({
      ...object,
      metadata: { name, namespace, labels, annotations },
      status: undefined,
    }));
  writePrivate(resolve(file), `${stringifyJson({ apiVersion: "v1", kind: "List", items }, 2)}\n`, {
    durable: true,
  });
  print(`${plural(items.length, "object")} saved to ${file}`);
}

export async function restore(file: string, { dataDir }: { dataDir?: string }): Promise<void> {
  const objects = await readBackup(file).catch((error) => {
    throw new Error(`${file}: ${messageOf(error)}; nothing was restored`);
  });
  const { store } = await connect({ dataDir: dataFolder(dataDir).root });
  let refusals = 0;
  for (const [i, { kind, object }] of objects.entries()) {
    try {
      print(`${labelOf(kind, object.metadata.name)} ${await put(store, kind, object)}`);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      refusals++;
      tell(`${file}: items[${i}]: ${error.message}`);
    }
  }
  if (refusals > 0) throw new Error(`${plural(refusals, "object")} refused; the others were restored`);
}

async function readBackup(file: string) {
  const content = parseJson(new TextDecoder().decode(await readFile(file)));
  if (!isRecord(content) || !Array.isArray(content.items)) throw new Error("this is not a backup");
  return content.items.map((item: unknown, i) => {
    const kind = KINDS.find((known) => isRecord(item) && known.kind === item.kind && isRecord(item.metadata));
    if (!kind) throw new Error(`items[${i}] is not of a kind that a backup holds`);
    return { kind, object: item as KubeObject };
  });
}

function put(store: Store, kind: Kind, object: KubeObject): Promise<string> {
  return despiteConflicts(async () => {
    const known = await store.get(kind, object.metadata).catch(ignoreNotFound);
    if (!known) return store.create(kind, object).then(() => "created");
    if (kind === GameServers) return "kept, as it is running";
    await store.update(kind, { ...object, metadata: { ...known.metadata, ...object.metadata } });
    return "restored";
  });
}
