// The single machine's HTTPS API, in Kubernetes' REST conventions.
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { SecureContextOptions } from "node:tls";
import { ApiError } from "../../resources/api-error.ts";
import { Allocations } from "../../resources/kinds.ts";
import { own } from "../../support/json.ts";
import type { Log } from "../../support/log.ts";
import { describeApi } from "./discovery.ts";
import { Exchange } from "./exchange.ts";
import { guardWith } from "./guard.ts";
import { Pager } from "./pages.ts";
import { type Backend, serveResource } from "./resources.ts";

export type Mount = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

export interface ApiOptions extends Omit<Backend, "pager"> {
  log: Log;
  tls: SecureContextOptions;
  /** Each of these bearer tokens may do everything. */
  tokens: readonly string[];
  host: string;
  /** 0 picks a free one. */
  port: number;
  /** More handlers, by the first part of the path, such as `/metrics`. They too are behind the credential. */
  mounts?: Readonly<Record<string, Mount>>;
  /** Requests under way, watches included, and as many allocations again. Past it, the answer is 429. */
  requestsMax?: number;
}

export interface Api {
  port: number;
  /** For connections made from now on. */
  setSecureContext(tls: SecureContextOptions): void;
  /** Stops listening and cuts every connection. */
  close(): Promise<void>;
}

const CONNECTIONS_MAX = 10_000;
const REQUESTS_MAX = 4000;
const TIMEOUTS = {
  handshakeTimeout: 10_000,
  headersTimeout: 10_000,
  requestTimeout: 60_000,
  connectionsCheckingInterval: 5000,
  // Longer than clients keep an idle connection, so that none sends a write into one that is closing.
  keepAliveTimeout: 120_000,
};

export async function serveApi(options: ApiOptions): Promise<Api> {
  const { tls, host, port } = options;
  const server = createServer({ ...tls, ...TIMEOUTS }, handlerFor(options));
  server.maxConnections = CONNECTIONS_MAX;
  await once(server.listen({ host, port }), "listening");
  server.on("error", (error) => options.log.error("the API cannot take a connection", { error }));
  return {
    port: (server.address() as AddressInfo).port,
    setSecureContext: (renewed) => server.setSecureContext(renewed),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function handlerFor(options: ApiOptions) {
  const { log, tokens, mounts, requestsMax = REQUESTS_MAX } = options;
  const guard = guardWith(tokens);
  const backend = { ...options, pager: new Pager() };
  // Allocations that wait for a server must not shut out the writes that would make one Ready.
  const [allocations, others] = [{ underWay: 0 }, { underWay: 0 }];

  async function answer(exchange: Exchange, underWay: number): Promise<void> {
    guard(exchange.request.headers);
    if (underWay > requestsMax) {
      const message = `more than ${requestsMax} requests are under way; try again`;
      throw new ApiError(429, "TooManyRequests", message, { retryAfterSeconds: 1 });
    }
    const mount = own(mounts, `/${exchange.path[0] ?? ""}`);
    if (mount) await mount(exchange.request, exchange.response);
    else if (!describeApi(exchange)) await serveResource(backend, exchange);
  }

  return (request: IncomingMessage, response: ServerResponse) => {
    const exchange = new Exchange(request, response);
    const budget = request.url?.includes(`/${Allocations.plural}`) ? allocations : others;
    answer(exchange, ++budget.underWay)
      .catch((error: unknown) => {
        const isFault = !(error instanceof ApiError) && !exchange.call.isCancelled;
        if (isFault) log.error(`${request.method} ${request.url} failed`, { error });
        exchange.refuse(error);
      })
      .finally(() => budget.underWay--);
  };
}
