import type { Allocate } from "../../allocation/allocate.ts";
import { answerAllocation } from "../../allocation/fronts/api.ts";
import { LastLogs, readLastLog } from "../../postmortems/last-logs.ts";
import { Allocations } from "../../resources/kinds.ts";
import type { Settings } from "../../resources/settings.ts";
import { isDryRun } from "../../rpc/api-conventions.ts";
import { DEFAULT_NAMESPACE, type LocalStore } from "../store/local-store.ts";
import { evict, remove, removeAll } from "./deletes.ts";
import type { Exchange } from "./exchange.ts";
import { logs, type ReadLogs } from "./logs.ts";
import type { Pager } from "./pages.ts";
import { get, list } from "./reads.ts";
import { type Target, targetOf } from "./target.ts";
import { watch } from "./watch.ts";
import { create, patch, update } from "./writes.ts";

export interface Backend {
  store: LocalStore;
  settings: Settings;
  allocate: Allocate;
  readLogs: ReadLogs;
  pager: Pager;
}

const HANDLERS = { get, watch, create, update, patch, delete: remove, deletecollection: removeAll };

export async function serveResource(backend: Backend, exchange: Exchange): Promise<void> {
  const { store, readLogs, pager } = backend;
  const target = targetOf(exchange.request.method ?? "", exchange.path, exchange.flag("watch"));
  if (target.kind === Allocations) return allocation(backend, exchange, target);
  if (target.kind === LastLogs)
    return exchange.send(200, await readLastLog(store, DEFAULT_NAMESPACE, target));
  if (target.subresource === "log") return logs(store, readLogs, exchange, target);
  if (target.subresource === "eviction") return evict(store, exchange, target);
  if (target.verb === "list") return list(store, pager, exchange, target);
  return HANDLERS[target.verb](store, exchange, target);
}

async function allocation({ allocate, settings }: Backend, exchange: Exchange, { namespace = "" }: Target) {
  const request = {
    allocate,
    settings,
    namespace,
    body: await exchange.body(),
    dryRun: isDryRun(exchange.query),
  };
  exchange.send(201, await answerAllocation(request, exchange.call));
}
