// The ceiling on one machine: HTTP/2 with the allocator's TLS, and one flushed write for each request.
// `bare-server.ts FOLDER`, where a control plane has left its credentials.
import { once } from "node:events";
import { createSecureServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { open } from "lmdb";
import { keepCredentials } from "../src/local/credentials.ts";
import { dataFolder } from "../src/local/data-folder.ts";

const folder = dataFolder(process.argv[2]);
const { tls } = await keepCredentials(folder, [], Date.now());
const database = open({ path: join(folder.root, "bare.mdb"), encoding: "binary", overlappingSync: false });
const server = createSecureServer({ ...tls, requestCert: true });
let serial = 0;
server.on("stream", (stream) => {
  const answer = (body: Buffer) => {
    stream.respond({ ":status": 200 });
    stream.end(body);
  };
  stream.once("data", (body: Buffer) => void database.put(serial++, body).then(() => answer(body)));
});
await once(server.listen(0, "127.0.0.1"), "listening");
console.log(`Allocator 127.0.0.1:${(server.address() as AddressInfo).port}`);
