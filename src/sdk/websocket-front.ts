import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { unknownPath } from "../rpc/rest.ts";
import { RpcError } from "../rpc/status.ts";
import { type Door, refuseWebPages } from "./browser-guard.ts";
import type { Served } from "./method.ts";
import { pathIn, WATCH_PATH, watchAsJson } from "./rest-front.ts";

/** Clients have nothing to say on this socket. */
const upgrades = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 4096 });

export function serveWebSocket(
  served: Served,
  door: Door,
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
) {
  try {
    refuseWebPages(request.headers, door);
    if (pathIn(request.url) !== WATCH_PATH) throw unknownPath();
    upgrades.handleUpgrade(request, socket, head, (client) => void streamWatch(served, client));
  } catch (error) {
    const { httpStatus } = RpcError.from(error);
    socket.end(`HTTP/1.1 ${httpStatus} ${STATUS_CODES[httpStatus]}\r\ncontent-length: 0\r\n\r\n`, () =>
      socket.destroy(),
    );
  }
}

async function streamWatch(served: Served, client: WebSocket): Promise<void> {
  const left = new AbortController();
  client.on("error", () => left.abort()).on("close", () => left.abort());
  for await (const text of watchAsJson(served, left.signal)) {
    await new Promise((sent) => client.send(text, sent));
  }
  client.close();
}
