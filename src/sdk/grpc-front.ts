import { clientStream, grpcHandler, serverStream, type StreamHandler, unary } from "../rpc/grpc-server.ts";
import { SDK } from "./generated/sdk_pb.ts";
import { invoke, type Served } from "./method.ts";
import { METHODS, REQUEST_BYTES_MAX } from "./methods.ts";
import { ping, watch } from "./stable-methods.ts";

export function grpcFront(served: Served): StreamHandler {
  const routes = [
    ...METHODS.map((method) => unary(method.rpc, (request) => invoke(served, method, request))),
    clientStream(SDK.method.health, () => ({ onMessage: () => ping(served), onEnd: () => ({}) })),
    serverStream(SDK.method.watchGameServer, (_request, call) => watch(served, call.signal)),
  ];
  return grpcHandler(routes, REQUEST_BYTES_MAX);
}
