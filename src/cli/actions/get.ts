import { Cache } from "../../control/cache.ts";
import { follow } from "../../control/follow.ts";
import type { Kind } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { shownColumns, headerOf, inReadingOrder, rowOf } from "../columns.ts";
import { usageError } from "../exit.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, listOf, printData, withoutManagedFields } from "../output.ts";
import { scopeOf, select, type SelectOptions } from "../selection.ts";
import { connect, type Session, sourceFor } from "../session.ts";
import { Table } from "../table.ts";
import { labelOf, parseTargets, type Target } from "../targets.ts";
import { print, tell } from "../terminal.ts";

export interface GetOptions extends ApiOptions, OutputOptions, SelectOptions {
  watch?: boolean;
  headers: boolean;
}

export async function get(words: string[], options: GetOptions): Promise<void> {
  const targets = parseTargets(words.length > 0 ? words : ["fleets,gameservers"]);
  const [only] = targets.length === 1 ? targets : [];
  if (options.watch && !only) throw usageError("--watch takes one kind, or one object");
  const session = await connect(options);
  if (options.watch && only) return watch(session, only, options);

  const found = new Map<Kind, KubeObject[]>();
  for (const target of targets) {
    const objects = await select(session, target, options);
    if (objects.length > 0) found.set(target.kind, [...(found.get(target.kind) ?? []), ...objects]);
  }
  const objects = [...found.values()].flat();
  if (isDataFormat(options.output)) {
    const [object] = only?.name ? objects : [];
    return printData(object ? withoutManagedFields(object) : listOf(objects), options.output);
  }
  if (objects.length === 0)
    tell(`None found${options.allNamespaces ? "" : ` in namespace ${session.namespace}`}.`);
  for (const [i, [kind, ofKind]] of [...found].entries()) {
    if (i > 0 && options.output !== "name") print("");
    printerFor(kind, options)(ofKind);
  }
}

async function watch(session: Session, target: Target, options: GetOptions): Promise<void> {
  // `follow` retries for ever, so a bad selector or a missing object must be refused before it starts.
  await select(session, target, options);
  const printObjects = printerFor(target.kind, options);
  const cache = new Cache<KubeObject>();
  const changes: KubeObject[] = [];
  cache.subscribe((before, after) => {
    if (after) return void changes.push(after);
    flush();
    if (before) tell(`${labelOf(target.kind, before.metadata.name)} is gone`);
  });
  function flush() {
    if (changes.length > 0) printObjects(changes.splice(0));
  }
  await follow(
    sourceFor(session, new AbortController().signal),
    target.kind,
    scopeOf(session, target, options),
    {
      replace(listing) {
        cache.replace(listing);
        flush();
      },
      apply(event) {
        cache.apply(event);
        flush();
      },
    },
  );
}

function printerFor(kind: Kind, options: GetOptions): (objects: KubeObject[]) => void {
  const { output, allNamespaces } = options;
  if (output === "name")
    return (objects) => print(objects.map(({ metadata }) => labelOf(kind, metadata.name)).join("\n"));
  if (isDataFormat(output)) {
    return (objects) => {
      for (const object of objects) {
        if (output === "yaml") print("---");
        printData(withoutManagedFields(object), output);
      }
    };
  }
  const columns = shownColumns(kind, { wide: output === "wide", allNamespaces });
  const table = new Table();
  const header = options.headers ? [headerOf(columns)] : [];
  return (objects) => {
    const rows = inReadingOrder(kind, objects).map((object) => rowOf(columns, object, Date.now()));
    print(table.format([...header.splice(0), ...rows]));
  };
}
