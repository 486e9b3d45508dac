// A number-guessing game over UDP, on the official Agones SDK. It runs unchanged as a process and in a Pod.
//
//   PING      answers "PONG <server name>"
//   GUESS 42  answers HIGHER, LOWER or CORRECT; a correct guess ends the match
//   EXIT      answers BYE and ends the match
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import AgonesSDK from "@google-cloud/agones-sdk";

// On one machine Regatta sets PORT. In a Pod the game listens on its containerPort.
const port = Number(process.env.PORT ?? 7654);
const HEALTH_INTERVAL_MS = 1000;
const secret = randomInt(1, 101);

const sdk = new AgonesSDK();
await sdk.connect();
const { name } = (await sdk.getGameServer()).objectMeta;

function play(message) {
  const [command, argument] = message.trim().split(" ");
  const guess = Number(argument);
  if (command === "PING") return { reply: `PONG ${name}` };
  if (command === "EXIT") return { reply: "BYE", isOver: true };
  if (command !== "GUESS" || Number.isNaN(guess)) return { reply: "WHAT" };
  if (guess === secret) return { reply: "CORRECT", isOver: true };
  return { reply: guess < secret ? "HIGHER" : "LOWER" };
}

function report(error) {
  console.error(`SDK: ${error.message}`);
}

const socket = createSocket("udp4");
socket.on("message", (message, player) => {
  const { reply, isOver } = play(message.toString());
  socket.send(reply, player.port, player.address, () => {
    if (!isOver) return;
    console.log("the match is over");
    // The server is then stopped with SIGTERM, and its fleet starts another.
    sdk.shutdown().catch(report);
  });
});
await once(socket.bind(port), "listening");
console.log(`${name} listens on UDP port ${port}`);

let lastState;
sdk.watchGameServer(({ status: { state } }) => {
  if (state !== lastState) console.log(`state: ${state}`);
  lastState = state;
}, report);

// As a container's first process, Node.js would ignore the signal without a handler.
process.on("SIGTERM", () => process.exit(0));
setInterval(() => sdk.health(report), HEALTH_INTERVAL_MS);
await sdk.ready();
