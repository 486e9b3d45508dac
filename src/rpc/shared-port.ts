// gRPC and REST on one port, with or without TLS.
import { createServer as createHttp1Server, type RequestListener } from "node:http";
import { createSecureServer, createServer as createHttp2Server, type Http2Session } from "node:http2";
import type { Server, Socket } from "node:net";
import type { SecureContextOptions, TlsOptions } from "node:tls";
import { isGrpc, type StreamHandler } from "./grpc-server.ts";
import { type RestHandler, restOverHttp1, restOverHttp2 } from "./rest.ts";

export interface SharedPortOptions {
  grpc: StreamHandler;
  rest: RestHandler;
  tls?: TlsOptions;
}

export interface SharedPort {
  /** Not yet listening. */
  server: Server;
  /** For connections made from now on. */
  setSecureContext(options: SecureContextOptions): void;
  /** Stops listening, lets calls finish for up to `graceMs`, then cuts what is left. */
  close(graceMs: number): Promise<void>;
}

const CONNECTIONS_MAX = 10_000;
const IDLE_TIMEOUT_MS = 5 * 60_000;
const FIRST_BYTES_TIMEOUT_MS = 10_000;
export const HTTP2_OPTIONS = { settings: { maxConcurrentStreams: 2000 }, maxSessionMemory: 64 };

export function createSharedPort({ grpc, rest, tls }: SharedPortOptions): SharedPort {
  const onHttp1 = restOverHttp1(rest);
  const onHttp2 = restOverHttp2(rest);
  const secure = tls && createTlsFront(tls, onHttp1);
  const http2 = secure ?? createHttp2Server(HTTP2_OPTIONS);
  http2.on("stream", ((stream, headers) =>
    (isGrpc(headers) ? grpc : onHttp2)(stream, headers)) as StreamHandler);
  return managed(secure ?? createPlainFront(http2, onHttp1), http2);
}

/** Gives a server limits and a graceful close. `http2` is what its sessions come from, if not the server itself. */
export function managed(
  server: Server & Partial<Pick<SharedPort, "setSecureContext">>,
  http2: Server = server,
): SharedPort {
  // An HTTP/2 server that also takes HTTP/1.1 would otherwise keep those connections for ever.
  Object.assign(server, { maxConnections: CONNECTIONS_MAX, keepAliveTimeout: IDLE_TIMEOUT_MS });

  const sockets = tracked<Socket>();
  const sessions = tracked<Http2Session>();
  server.on("connection", sockets.add);
  http2.on("session", (session: Http2Session) => {
    sessions.add(session);
    session.setTimeout(IDLE_TIMEOUT_MS, () => session.close());
  });

  return {
    server,
    setSecureContext: (options) => server.setSecureContext?.(options),
    async close(graceMs) {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const session of sessions.open) session.close();
      const timer = setTimeout(() => sockets.open.forEach((socket) => socket.destroy()), graceMs);
      await closed;
      clearTimeout(timer);
    },
  };
}

function tracked<T extends Socket | Http2Session>() {
  const open = new Set<T>();
  const add = (item: T) => {
    open.add(item);
    item.once("close", () => open.delete(item));
  };
  return { open, add };
}

function createTlsFront(tls: TlsOptions, onHttp1: RequestListener) {
  const options = { ...tls, ...HTTP2_OPTIONS, allowHTTP1: true, handshakeTimeout: FIRST_BYTES_TIMEOUT_MS };
  const server = createSecureServer(options);
  (server as Server).on("request", onHttp1);
  // Listening for `request` has made Node wrap every HTTP/2 stream in its compatibility layer. This undoes it.
  server.removeAllListeners("stream");
  return server;
}

/** Without TLS nothing is negotiated, so HTTP/2 is told by the first bytes of its preface. */
function createPlainFront(http2: Server, onHttp1: RequestListener): Server {
  const server = createHttp1Server(onHttp1);
  const serveHttp1 = server.listeners("connection");
  server.removeAllListeners("connection");
  server.on("connection", (socket) => {
    const drop = () => socket.destroy();
    const choose = () => {
      const start: Buffer | null = socket.read(3);
      if (!start) return;
      socket.off("readable", choose).off("end", drop).setTimeout(0, drop).unshift(start);
      if (start.toString() === "PRI") http2.emit("connection", socket);
      else for (const serve of serveHttp1) serve.call(server, socket);
    };
    socket.on("error", drop).on("end", drop).setTimeout(FIRST_BYTES_TIMEOUT_MS, drop).on("readable", choose);
  });
  return server;
}
