import type { Scope } from "../../control/store.ts";
import { stringifyJson } from "../../support/json.ts";
import type { LocalStore } from "../store/local-store.ts";
import { type Exchange, JSON_TYPE } from "./exchange.ts";
import type { Pager } from "./pages.ts";
import { tableFor } from "./table.ts";
import type { Target } from "./target.ts";
import { viewOf } from "./view.ts";

/** A list goes out in pieces of this many objects, so that a long one does not hold up other work. */
const OBJECTS_PER_PIECE = 100;

export function scopeOf(exchange: Exchange, { namespace, name }: Target): Scope {
  const fields = [exchange.text("fieldSelector"), name && `metadata.name=${name}`];
  return {
    namespace,
    labelSelector: exchange.text("labelSelector"),
    fieldSelector: fields.filter(Boolean).join(),
  };
}

export async function get(store: LocalStore, exchange: Exchange, target: Target): Promise<void> {
  const object = await store.get(target.kind, target);
  const table = target.subresource !== "scale" && tableFor(exchange, target.kind);
  exchange.send(200, table ? table.of(object) : viewOf(target).show(object));
}

export async function list(
  store: LocalStore,
  pager: Pager,
  exchange: Exchange,
  target: Target,
): Promise<void> {
  const { kind } = target;
  const table = tableFor(exchange, kind);
  const scope = scopeOf(exchange, target);
  const subject = stringifyJson([kind.plural, scope]);
  const limit = exchange.count("limit") || Infinity;
  const token = exchange.text("continue");
  const { items, ...metadata } = token
    ? pager.next(subject, token, limit)
    : pager.first(subject, await store.list(kind, scope), limit);

  const head = { ...(table?.head ?? { kind: `${kind.kind}List`, apiVersion: kind.apiVersion }), metadata };
  exchange.begin(JSON_TYPE);
  await exchange.write(
    table ? pieces(head, "rows", items, table.row) : pieces(head, "items", items, (item) => item),
  );
  exchange.response.end();
}

function* pieces<T>(head: object, member: string, items: T[], show: (item: T) => unknown): Iterable<string> {
  yield `${stringifyJson(head).slice(0, -1)},"${member}":[`;
  for (let start = 0; start < items.length; start += OBJECTS_PER_PIECE) {
    const shown = items.slice(start, start + OBJECTS_PER_PIECE).map((item) => stringifyJson(show(item)));
    yield (start > 0 ? "," : "") + shown.join();
  }
  yield "]}\n";
}
