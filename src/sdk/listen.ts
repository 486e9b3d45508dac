import { once } from "node:events";
import type { AddressInfo, Server, Socket } from "node:net";

/** For each address of a port. */
export const CONNECTIONS_MAX = 256;
const NO_IPV6 = new Set<string | undefined>(["EADDRNOTAVAIL", "EAFNOSUPPORT"]);
const FREE_PORT_ATTEMPTS = 10;

export interface Listener {
  port: number;
  /** Stops listening and cuts every connection. */
  close(): void;
}

/**
 * `localhost` means both loopback addresses, since clients differ in which they try; `""` means every
 * interface. Port 0 takes a free one.
 */
export async function listen(createServer: () => Server, address: string, port: number): Promise<Listener> {
  const hosts = address === "localhost" ? ["127.0.0.1", "::1"] : [address || undefined];
  for (let attempt = 1; ; attempt++) {
    try {
      return await listenOnAll(createServer, hosts, port);
    } catch (error) {
      // A port that is free on one address may be taken on the other.
      if (port !== 0 || attempt === FREE_PORT_ATTEMPTS) throw error;
    }
  }
}

async function listenOnAll(createServer: () => Server, hosts: (string | undefined)[], port: number) {
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  const close = () => {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  };
  for (const host of hosts) {
    const server = createServer();
    server.maxConnections = CONNECTIONS_MAX;
    server.on("connection", (socket) => {
      sockets.add(socket);
      socket.once("close", () => sockets.delete(socket));
    });
    try {
      await once(server.listen({ host, port, exclusive: true }), "listening");
    } catch (error) {
      if (servers.length > 0 && NO_IPV6.has((error as NodeJS.ErrnoException).code)) continue;
      close();
      throw error;
    }
    // Running out of descriptors fails one connection, and must not end the process.
    servers.push(server.on("error", () => {}));
    port = (server.address() as AddressInfo).port;
  }
  return { port, close };
}
