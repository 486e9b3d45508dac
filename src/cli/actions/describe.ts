import { Events, Fleets, GameServers, GameServerSets, type Kind } from "../../resources/kinds.ts";
import { controllerOf, type KubeObject } from "../../resources/meta.ts";
import { Label } from "../../resources/names.ts";
import { formatAge } from "../../support/duration.ts";
import { shownColumns, headerOf, inReadingOrder, rowOf } from "../columns.ts";
import { LAST_APPLIED } from "../manifests/apply-patch.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, listOf, printData, toYaml } from "../output.ts";
import { select, type SelectOptions } from "../selection.ts";
import { connect, type Session } from "../session.ts";
import { Table } from "../table.ts";
import { labelOf, parseTargets } from "../targets.ts";
import { print, tell } from "../terminal.ts";

/** Of a fleet's servers, and of the latest events. */
const ROWS_MAX = 30;
const MEMBERSHIP_LABELS = new Map<Kind, string>([
  [Fleets, Label.fleet],
  [GameServerSets, Label.set],
]);

export async function describe(words: string[], options: ApiOptions & OutputOptions & SelectOptions) {
  const targets = parseTargets(words);
  const session = await connect(options);
  const found: { kind: Kind; object: KubeObject }[] = [];
  for (const target of targets) {
    for (const object of await select(session, target, options)) found.push({ kind: target.kind, object });
  }
  if (isDataFormat(options.output)) {
    const items: KubeObject[] = [];
    for (const { object } of found) items.push(object, ...(await eventsOf(session, object)));
    return printData(listOf(items), options.output);
  }
  if (found.length === 0) tell("None found.");
  for (const [i, { kind, object }] of found.entries()) {
    const sections = [
      summaryOf(object),
      await serversOf(session, kind, object),
      tableSection("Events", Events, (await eventsOf(session, object)).slice(-ROWS_MAX)),
    ];
    print(`${i > 0 ? "\n" : ""}${sections.filter(Boolean).join("\n")}`);
  }
}

const indented = (text: string) => text.replaceAll(/^/gm, "  ");

function summaryOf(object: KubeObject): string {
  const { apiVersion: _, kind, metadata, ...members } = object;
  const { [LAST_APPLIED]: __, ...annotations } = metadata.annotations ?? {};
  const owner = controllerOf(object);
  const ago = (time?: string) => time && `${time} (${formatAge(Date.now() - Date.parse(time))} ago)`;
  const facts = {
    Name: metadata.name,
    Kind: kind,
    Namespace: metadata.namespace,
    Created: ago(metadata.creationTimestamp),
    "Being deleted": ago(metadata.deletionTimestamp),
    Owner: owner && labelOf(owner, owner.name),
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[`${name}:`, value]] : []));
  const details = Object.entries({ labels: metadata.labels, annotations, ...members })
    .filter(([, value]) => Object.keys(value ?? {}).length > 0)
    .map(([name, value]) => `${name.charAt(0).toUpperCase()}${name.slice(1)}:\n${indented(toYaml(value))}`);
  return [new Table().format(rows), ...details].join("\n");
}

async function serversOf({ store }: Session, kind: Kind, { metadata }: KubeObject): Promise<string> {
  const label = MEMBERSHIP_LABELS.get(kind);
  if (!label) return "";
  const scope = { namespace: metadata.namespace, labelSelector: `${label}=${metadata.name}` };
  const { items } = await store.list(GameServers, scope);
  const rest = items.length - ROWS_MAX;
  const more = rest > 0 ? `\n  and ${rest} more: regatta get gs -l ${scope.labelSelector}` : "";
  return tableSection("Servers", GameServers, items.slice(0, ROWS_MAX)) + more;
}

async function eventsOf({ store }: Session, { metadata }: KubeObject): Promise<KubeObject[]> {
  const scope = { namespace: metadata.namespace, fieldSelector: `involvedObject.uid=${metadata.uid}` };
  return inReadingOrder(Events, (await store.list(Events, scope)).items);
}

function tableSection(title: string, kind: Kind, objects: KubeObject[]): string {
  if (objects.length === 0) return `${title}: none`;
  const columns = shownColumns(kind).filter(({ name }) => name !== "Object");
  const rows = objects.map((object) => rowOf(columns, object, Date.now()));
  return `${title}:\n${indented(new Table().format([headerOf(columns), ...rows]))}`;
}
