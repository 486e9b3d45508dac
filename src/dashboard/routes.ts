// What a logged-in page may ask for. It can do no more with the user's credentials than is listed here.
import { Readable } from "node:stream";
import { collectionRoute, objectRoute } from "../api-client/routes.ts";
import { LastLogs } from "../postmortems/last-logs.ts";
import type { GameServerAllocation } from "../resources/allocation.ts";
import { notFound } from "../resources/api-error.ts";
import { Allocations, Fleets, GameServers, Nodes, Pods, typeOf } from "../resources/kinds.ts";
import { Label } from "../resources/names.ts";
import type { Board, BoardSource } from "./board.ts";

export interface Asking {
  board: Board;
  store: BoardSource["store"];
  query: URLSearchParams;
  /** Aborts when the page stops listening. */
  signal: AbortSignal;
}

const LOG_LINES = 200;

const refIn = (query: URLSearchParams) => ({
  namespace: query.get("namespace") ?? "",
  name: query.get("name") ?? "",
});

/** Each gives a value for JSON, or a stream of text. */
export const ROUTES: Readonly<Record<string, (asking: Asking) => unknown>> = {
  "GET /api/overview": ({ board }) => board.overview(),
  "GET /api/servers": ({ board, query }) =>
    board.servers(query.get("search") ?? "", Number(query.get("page")) || 0),

  "GET /api/server"({ board, query }) {
    const server = board.server(refIn(query));
    if (!server) throw notFound(GameServers, refIn(query).name);
    return server;
  },

  async "GET /api/log"({ store, query, signal }) {
    const { metadata, spec } = await store.get(GameServers, refIn(query));
    const options = { container: spec.container, follow: true, tailLines: LOG_LINES };
    return store.client.stream({
      ...objectRoute(Pods, metadata, "log"),
      query: options,
      accept: "*/*",
      signal,
    });
  },

  "GET /api/last-log": async ({ store, query }) =>
    Readable.from((await store.get(LastLogs, refIn(query))).text),

  "POST /api/scale": ({ store, query }) =>
    store.client.request({
      ...objectRoute(Fleets, refIn(query), "scale"),
      method: "PATCH",
      // Anything but digits is left as it is, for the API to refuse.
      body: {
        spec: {
          replicas: /^\d+$/.test(query.get("replicas") ?? "")
            ? Number(query.get("replicas"))
            : (query.get("replicas") ?? ""),
        },
      },
    }),

  async "POST /api/allocate"({ store, query }) {
    const { namespace, name } = refIn(query);
    const body = { ...typeOf(Allocations), spec: { selectors: [{ matchLabels: { [Label.fleet]: name } }] } };
    return (
      await store.client.request<GameServerAllocation>({
        ...collectionRoute(Allocations, namespace),
        method: "POST",
        body,
      })
    ).status;
  },

  "POST /api/drain": ({ store, query }) =>
    store
      .patch(Nodes, refIn(query), { spec: { unschedulable: query.has("undo") ? null : true } })
      .then(() => ({})),
};
