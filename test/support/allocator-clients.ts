// Clients that share no code with the allocator: grpc-js with stubs from the .proto file, and plain HTTPS.
import { once } from "node:events";
import { request } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";
import { onTestFinished } from "vitest";
import { ROOT } from "./run.ts";

const definition = protoLoader.loadSync(join(ROOT, "proto/allocation/allocation.proto"), {
  longs: String,
  enums: String,
});
const { AllocationService } = grpc.loadPackageDefinition(definition).allocation;

export const fromFleet = (name, annotations?, more?) => ({
  namespace: "default",
  gameServerSelectors: [{ matchLabels: { "agones.dev/fleet": name } }],
  metadata: { annotations },
  ...more,
});

export function grpcAllocator(endpoint, { ca, cert, key }, serverName = "localhost") {
  const credentials = grpc.credentials.createSsl(Buffer.from(ca), Buffer.from(key), Buffer.from(cert));
  const client = new AllocationService(endpoint, credentials, {
    "grpc.ssl_target_name_override": serverName,
    "grpc.enable_http_proxy": 0,
    "grpc.enable_retries": 0,
    "grpc.max_reconnect_backoff_ms": 200,
    "grpc.initial_reconnect_backoff_ms": 100,
  });
  onTestFinished(() => client.close());
  return promisify(client.allocate.bind(client));
}

export function restAllocator(endpoint, tls) {
  return async (body, { path = "/gameserverallocation", method = "POST", signal } = {}) => {
    const sent = request(`https://${endpoint}${path}`, { ...tls, method, signal, agent: false });
    const [response] = await once(
      sent.end(typeof body === "string" ? body : JSON.stringify(body)),
      "response",
    );
    return { status: response.statusCode, body: await json(response) };
  };
}
