import { createSocket } from "node:dgram";
import { once } from "node:events";

/** Takes an allocation's answer, or a GameServer's status. */
export async function exchange({ address, ports: [{ port }] }, text) {
  const socket = createSocket("udp4");
  try {
    socket.send(text, port, address);
    return String((await once(socket, "message", { signal: AbortSignal.timeout(15_000) }))[0]);
  } finally {
    socket.close();
  }
}

/** Gives a command to `game.js`. */
export async function tell(server, ...command) {
  const { result, error } = JSON.parse(await exchange(server, JSON.stringify(command)));
  if (error) throw new Error(error);
  return result;
}
