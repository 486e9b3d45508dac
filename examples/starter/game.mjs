// A number-guessing game over UDP, to grow your own from. It calls the SDK's REST API, so it needs no packages.
//
//   PING      answers "PONG <server name>"
//   GUESS 42  answers HIGHER, LOWER or CORRECT; a correct guess ends the match
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

// On one machine Regatta sets PORT. In a Pod the game listens on its containerPort.
const port = Number(process.env.PORT ?? 7654);
const sdkUrl = `http://127.0.0.1:${process.env.AGONES_SDK_HTTP_PORT ?? 9358}`;
const secret = randomInt(1, 101);

/** Repeats the call until it is answered: in a Pod, the SDK server may start after the game. */
async function sdk(method, path) {
  const body = method === "POST" ? "{}" : undefined;
  while (true) {
    try {
      const response = await fetch(sdkUrl + path, {
        method,
        body,
        headers: { "content-type": "application/json" },
      });
      if (response.ok) return await response.json();
      console.error(`${path}: ${await response.text()}`);
    } catch (error) {
      console.error(`${path}: ${error.cause ?? error}`);
    }
    await sleep(1000);
  }
}

// As a container's first process, Node.js would ignore the signal without a handler.
process.on("SIGTERM", () => process.exit(0));
const { name } = (await sdk("GET", "/gameserver")).object_meta;

function answer(message) {
  const [command, argument] = message.trim().split(" ");
  const guess = Number(argument);
  if (command === "PING") return `PONG ${name}`;
  if (command !== "GUESS" || Number.isNaN(guess)) return "WHAT";
  if (guess === secret) return "CORRECT";
  return guess < secret ? "HIGHER" : "LOWER";
}

const socket = createSocket("udp4");
socket.on("message", (message, player) => {
  const reply = answer(message.toString());
  socket.send(reply, player.port, player.address, () => {
    // The server is then stopped with SIGTERM, and its fleet starts another.
    if (reply === "CORRECT") void sdk("POST", "/shutdown");
  });
});
await once(socket.bind(port), "listening");
console.log(`${name} listens on UDP port ${port}`);

await sdk("POST", "/ready");
while (true) {
  await sdk("POST", "/health");
  await sleep(2000);
}
