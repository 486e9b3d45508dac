// A game on the official SDK that does what its players say: each UDP packet is a JSON array of a command and arguments.
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import AgonesSDK from "@google-cloud/agones-sdk";

const sdk = new AgonesSDK();
await sdk.connect();
// The SDK reports a cut connection only to the watch, which shares it with the health stream.
const seen = { watchErrors: 0, states: [], latest: undefined };
const pings = setInterval(() => sdk.health(() => {}), 200);
sdk.watchGameServer(
  (server) => {
    if (seen.states.at(-1) !== server.status.state) seen.states.push(server.status.state);
    seen.latest = server;
  },
  () => seen.watchErrors++,
);

const commands = {
  report: () => ({
    ...seen,
    pid: process.pid,
    parent: process.ppid,
    env: process.env,
    args: process.argv.slice(2),
    cwd: process.cwd(),
  }),
  sdk: (method, ...args) => sdk[method](...args),
  beta: (method, ...args) => sdk.beta[method](...args),
  alpha: (method, ...args) => sdk.alpha[method](...args),
  mute: () => clearInterval(pings),
  log: (text) => console.log(text),
  exit: (code) => void setTimeout(() => process.exit(code), 20),
  spawnChild: () => spawn("sleep", ["600"], { stdio: "ignore" }).pid,
  ignoreSigterm: () => void process.removeAllListeners("SIGTERM").on("SIGTERM", () => {}),
};

async function answer(packet, { port, address }) {
  const [name, ...args] = JSON.parse(packet);
  const reply = await Promise.resolve()
    .then(() => commands[name](...args))
    .then(
      (result) => ({ result }),
      (error) => ({ error: error.message }),
    );
  socket.send(JSON.stringify(reply), port, address);
}

const socket = createSocket("udp4").on("message", (packet, from) => void answer(packet, from));
await once(socket.bind(Number(process.env.PORT ?? 7654)), "listening");
process.on("SIGTERM", () => process.exit(0));
console.log("the test game has started");
await sdk.ready();
