import { createServer, type RequestListener, type Server } from "node:http";
import type { Socket } from "node:net";

export const PROBE_CONNECTIONS_MAX = 100;
const TIMEOUT_MS = 10_000;

/**
 * For a kubelet's probes. A probe that is turned away gets its container killed, so it is the oldest connection
 * that makes room for a new one.
 */
export function createProbeServer(listener: RequestListener): Server {
  const open = new Set<Socket>();
  const server = createServer({ headersTimeout: TIMEOUT_MS, requestTimeout: TIMEOUT_MS }, listener);
  return server.on("connection", (socket) => {
    open.add(socket.once("close", () => open.delete(socket)));
    const [oldest] = open;
    if (oldest && open.size > PROBE_CONNECTIONS_MAX) open.delete(oldest.destroy());
  });
}
