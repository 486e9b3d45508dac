// Plays one match of the example game: node examples/play.js ADDRESS:PORT
import { createSocket } from "node:dgram";
import { once } from "node:events";

const REPLY_TIMEOUT_MS = 3000;

const [, address, port] = /^(.+):(\d+)$/.exec(process.argv[2] ?? "") ?? [];
if (!address) {
  console.error("usage: node examples/play.js ADDRESS:PORT (as `regatta allocate` prints it)");
  process.exit(2);
}

const socket = createSocket("udp4");

async function say(message) {
  socket.send(message, Number(port), address);
  const [reply] = await once(socket, "message", { signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) });
  console.log(`${message.padEnd(8)} -> ${reply}`);
  return String(reply);
}

async function guessBetween(low, high) {
  const guess = Math.floor((low + high) / 2);
  const reply = await say(`GUESS ${guess}`);
  if (reply === "HIGHER") await guessBetween(guess + 1, high);
  if (reply === "LOWER") await guessBetween(low, guess - 1);
}

try {
  await say("PING");
  await guessBetween(1, 100);
} catch {
  console.error(`no answer from ${address}:${port}`);
  process.exitCode = 1;
}
socket.close();
