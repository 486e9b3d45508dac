import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";
import type { IsPortFree } from "../gameservers/ports.ts";
import { errorCode } from "./process-table.ts";

/** Binds the port for a moment, on every address, since nothing says where the game will listen. */
export const isPortFree: IsPortFree = async (port, protocol) =>
  (protocol === "TCP" || (await canBind(createSocket("udp4").bind(port)))) &&
  (protocol === "UDP" || (await canBind(createServer().listen(port))));

async function canBind(socket: ReturnType<typeof createSocket | typeof createServer>): Promise<boolean> {
  try {
    await once(socket, "listening");
    return true;
  } catch (error) {
    if (errorCode(error) === "EADDRINUSE" || errorCode(error) === "EACCES") return false;
    throw error;
  } finally {
    await new Promise<void>((closed) => socket.close(() => closed()));
  }
}
