// What game clients time to choose the nearest cluster.
import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Clock, systemClock } from "../support/clock.ts";
import type { Log } from "../support/log.ts";
import { RateLimit } from "./rate-limit.ts";

export interface PingOptions {
  httpPort: number;
  udpPort: number;
  /** Default: every address. */
  host?: string;
  /** The body of each HTTP answer. Default `ok`. */
  response?: string;
  /** UDP packets a second from one address and port. Default 20. */
  rateLimit?: number;
  log: Log;
  clock?: Clock;
}

export interface Ping {
  httpPort: number;
  udpPort: number;
  close(): Promise<void>;
}

const ECHO_BYTES_MAX = 1024;
const CONNECTIONS_MAX = 10_000;
const REQUEST_TIMEOUT_MS = 10_000;

/** Resolves once both ports are open. HTTP answers on every path, and `/live` is for probes. */
export async function startPing(options: PingOptions): Promise<Ping> {
  const { httpPort, udpPort, host, response = "ok", rateLimit = 20, log, clock = systemClock } = options;
  if (!(rateLimit >= 1)) throw new Error(`the UDP rate limit must be at least 1 a second, not ${rateLimit}`);

  const http = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, ({ url }, reply) => {
    reply.setHeader("content-type", "text/plain; charset=utf-8").setHeader("cache-control", "no-store");
    reply.end(url === "/live" ? "ok" : response);
  });
  http.maxConnections = CONNECTIONS_MAX;
  await once(http.listen(httpPort, host), "listening");

  // Node has found out whether this machine has IPv6, so UDP follows its choice.
  const { address, family, port } = http.address() as AddressInfo;
  const udp = createSocket(family === "IPv6" ? "udp6" : "udp4");
  const close = async () => {
    const closed = Promise.all([once(http.close(), "close"), once(udp.close(), "close")]);
    http.closeAllConnections();
    await closed;
  };
  await once(udp.bind(udpPort, address), "listening").catch(async (error) => {
    await close();
    throw error;
  });
  echo(udp, new RateLimit(rateLimit), clock);
  udp.on("error", (error) => log.warn("the UDP ping socket failed", { error }));
  http.on("error", (error) => log.warn("the HTTP ping socket failed", { error }));
  return { httpPort: port, udpPort: udp.address().port, close };
}

/** An echo is never larger than what came, so it is of no use for amplifying traffic. */
function echo(udp: Socket, limit: RateLimit, clock: Clock): void {
  udp.on("message", (packet, { address, port }) => {
    // Nothing can be sent to port 0, and `send` would throw.
    if (port === 0 || !limit.allows(`${address} ${port}`, clock.now())) return;
    const head = packet.subarray(0, ECHO_BYTES_MAX);
    const unpadded = head.subarray(0, head.findLastIndex((byte) => byte !== 0) + 1);
    // An echo that cannot be sent is one more lost packet.
    udp.send(unpadded, port, address, () => {});
  });
}
