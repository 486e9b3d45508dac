import http, { type ClientRequest, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { createSecureContext } from "node:tls";
import { urlToHttpOptions } from "node:url";
import { sameJson } from "../support/json.ts";
import { VERSION } from "../support/version.ts";
import type { Connection, Credentials } from "./connection.ts";

/** The kubelet replaces a token long before it expires. */
const CREDENTIALS_AGE_MAX_MS = 60_000;
/** Shorter than API servers and load balancers keep an idle connection, so that we close it first. */
const IDLE_SOCKET_MS = 30_000;

/** Above the writes in flight and the watches of one client. Further requests wait, within their time limit. */
const SOCKETS_MAX = 256;

/** Kept-alive connections to one server, with credentials that are kept fresh. */
export class Transport {
  readonly #connection: Connection;
  readonly #target: { protocol: string; host?: string | null; port: string };
  readonly #pathPrefix: string;
  #agent: http.Agent | undefined;
  #credentials: Credentials | undefined;
  #freshUntil = 0;
  #refreshing: Promise<boolean> | undefined;

  constructor(connection: Connection) {
    const { server } = connection;
    this.#connection = connection;
    this.#target = { protocol: server.protocol, host: urlToHttpOptions(server).hostname, port: server.port };
    this.#pathPrefix = server.pathname.replace(/\/$/, "");
  }

  get needsRefresh(): boolean {
    return performance.now() >= this.#freshUntil;
  }

  /** Reads the credentials again, and says whether they have changed. */
  refresh(): Promise<boolean> {
    return (this.#refreshing ??= this.#load().finally(() => (this.#refreshing = undefined)));
  }

  /** Calls `onConnected` at the moment when whatever is written would go straight out. */
  open(
    { method, path, headers }: { method: string; path: string; headers: OutgoingHttpHeaders },
    onConnected: (request: ClientRequest) => void,
  ): ClientRequest {
    const request = http.request({
      ...this.#target,
      agent: this.#agent,
      method,
      path: this.#pathPrefix + path,
      headers: { "user-agent": `regatta/${VERSION}`, ...this.#credentials?.headers, ...headers },
    });
    request.once("socket", (socket) => {
      if (request.reusedSocket) onConnected(request);
      else socket.once(this.#isSecure ? "secureConnect" : "connect", () => onConnected(request));
    });
    return request;
  }

  /** Connections that are in use carry on. */
  closeIdle(): void {
    for (const sockets of Object.values(this.#agent?.freeSockets ?? {})) {
      for (const socket of sockets ?? []) socket.destroy();
    }
  }

  get #isSecure(): boolean {
    return this.#target.protocol === "https:";
  }

  async #load(): Promise<boolean> {
    const previous = this.#credentials;
    const credentials = await this.#connection.credentials();
    if (!sameJson(previous?.tls, credentials.tls)) {
      this.closeIdle();
      this.#agent = this.#newAgent(credentials);
    }
    this.#credentials = credentials;
    this.#freshUntil = performance.now() + CREDENTIALS_AGE_MAX_MS;
    return !sameJson(previous, credentials);
  }

  #newAgent({ tls }: Credentials): http.Agent {
    const pooling = { keepAlive: true, timeout: IDLE_SOCKET_MS, maxSockets: SOCKETS_MAX };
    if (!this.#isSecure) return new http.Agent(pooling);
    const { serverName, skipTlsVerify } = this.#connection;
    // Given PEM text instead, an agent would parse it for each connection and hash it for each request.
    const secureContext = createSecureContext(tls);
    return new https.Agent({
      ...pooling,
      secureContext,
      rejectUnauthorized: !skipTlsVerify,
      ...(serverName && { servername: serverName }),
    });
  }
}
