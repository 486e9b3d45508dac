import { createServer as createHttpServer, type IncomingMessage } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { setImmediate } from "node:timers/promises";
import type { GameServer } from "../resources/gameserver.ts";
import { SdkCore, type SdkOptions } from "./core.ts";
import { grpcFront } from "./grpc-front.ts";
import { listen } from "./listen.ts";
import type { CallListener, Served } from "./method.ts";

export interface ServeOptions extends SdkOptions {
  /** 0 takes a free port. */
  grpcPort: number;
  httpPort: number;
  /** Default `localhost`: IPv4 and IPv6 loopback. */
  address?: string;
  onCall?: CallListener;
}

export interface SdkServer {
  readonly core: SdkCore;
  readonly grpcPort: number;
  readonly httpPort: number;
  /** Give it each version of the GameServer, and undefined once that is gone. Calls wait for the first. */
  observe(server: GameServer | undefined): void;
  /** Starts health checking after the initial delay, where no kubelet's probe does. */
  gameStarted(): void;
  /** Writes what is pending, for up to `timeoutMs`, and cuts the game's connections. */
  close(timeoutMs?: number): Promise<void>;
}

export const STREAMS_MAX = 256;
const HTTP2_OPTIONS = { settings: { maxConcurrentStreams: STREAMS_MAX }, maxSessionMemory: 8 };
/** Health pings may come as one endless request, so other bodies are timed where they are read. */
const HTTP_OPTIONS = { requestTimeout: 0, headersTimeout: 30_000, keepAliveTimeout: 120_000 };

/** Serves one game's SDK. It starts no watch, so that one process can feed thousands of these from one. */
export async function serveSdk(options: ServeOptions): Promise<SdkServer> {
  const { address = "localhost", onCall } = options;
  const core = new SdkCore(options);
  const served = { core, onCall };
  const onStream = grpcFront(served);
  const grpc = await listen(
    () => createHttp2Server(HTTP2_OPTIONS).on("stream", onStream),
    address,
    options.grpcPort,
  );
  const http = await listen(() => createRestServer(served, address), address, options.httpPort).catch(
    (error) => {
      grpc.close();
      throw error;
    },
  );
  return {
    core,
    grpcPort: grpc.port,
    httpPort: http.port,
    observe: (server) => core.observe(server),
    gameStarted: () => core.health.begin("start"),
    async close(timeoutMs) {
      await core.close(timeoutMs);
      // The last answers take two turns of the event loop to go out: a message, then its trailers.
      for (let turn = 0; turn < 3; turn++) await setImmediate();
      grpc.close();
      http.close();
    },
  };
}

/** Most games speak only gRPC, and their sidecars never load these fronts. */
function createRestServer(served: Served, address: string) {
  const doorOf = ({ socket }: IncomingMessage) => ({
    port: socket.localPort,
    isPublic: address !== "localhost",
  });
  return createHttpServer(HTTP_OPTIONS, (request, response) => {
    import("./rest-front.ts")
      .then(
        ({ serveRest }) => request.socket.destroyed || serveRest(served, doorOf(request), request, response),
      )
      .catch(() => response.destroy());
  }).on("upgrade", (request, socket, head) => {
    socket.on("error", () => {});
    import("./websocket-front.ts")
      .then(({ serveWebSocket }) => serveWebSocket(served, doorOf(request), request, socket, head))
      .catch(() => socket.destroy());
  });
}
