// Holds a Pod's network open. It passes connections to the SDK's ports on to the host, through sockets in a
// shared folder: `relay.js FOLDER PORT...`.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { listen } from "../../../sdk/listen.ts";
import { splice } from "./splice.ts";

const [folder = "", ...ports] = process.argv.slice(2);
for (const port of ports) {
  const relay = () =>
    createServer({ allowHalfOpen: true, noDelay: true }, (game) =>
      splice(game, connect({ path: join(folder, port), allowHalfOpen: true })),
    );
  await listen(relay, "localhost", Number(port));
}
console.log("ready");
await once(process, "SIGTERM");
process.exit(0);
