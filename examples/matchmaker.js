// Pairs players two by two, and gives each pair a server of the example fleet.
//
//   node examples/matchmaker.js ALLOCATOR_URL CERTIFICATE_FOLDER [PORT]
//   curl -X POST http://127.0.0.1:8090/join      answers once a second player has joined
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { AllocatorClient } from "regatta";

const [url, folder, port = "8090"] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node examples/matchmaker.js ALLOCATOR_URL CERTIFICATE_FOLDER [PORT]");
  process.exit(2);
}
const read = (name) => readFileSync(join(folder, name));
const allocator = new AllocatorClient({
  url,
  tls: { ca: read("ca.crt"), cert: read("client.crt"), key: read("client.key") },
});

async function findServer() {
  const match = randomUUID();
  const result = await allocator.allocate({
    selectors: [{ fleet: "guess" }],
    // However often the client has to ask, this match gets one server.
    idempotencyKey: match,
    labels: { match },
  });
  if (result.state === "UnAllocated") return [503, { error: result.message }];
  return [200, { match, address: result.address, port: result.ports[0].port }];
}

async function startMatch(players) {
  const [status, body] = await findServer().catch((error) => [502, { error: error.message }]);
  for (const player of players) {
    player.writeHead(status, { "content-type": "application/json" }).end(`${JSON.stringify(body)}\n`);
  }
}

const waiting = new Set();
const server = createServer((request, response) => {
  if (request.method !== "POST" || request.url !== "/join") return void response.writeHead(404).end();
  waiting.add(response);
  response.on("close", () => waiting.delete(response));
  if (waiting.size < 2) return;
  void startMatch([...waiting]);
  waiting.clear();
});
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`join with: curl -X POST http://127.0.0.1:${server.address().port}/join`);
});
