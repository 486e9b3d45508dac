// The allocator service: one method, over gRPC and REST.
import { once } from "node:events";
import { admitAllocation } from "../../resources/allocation-rules.ts";
import { ApiError } from "../../resources/api-error.ts";
import type { Settings } from "../../resources/settings.ts";
import { readBody } from "../../rpc/body.ts";
import type { Call } from "../../rpc/call.ts";
import { grpcHandler, serverStream, unary } from "../../rpc/grpc-server.ts";
import { fromProtoJson, parseJsonBody, toProtoJson } from "../../rpc/proto-json.ts";
import { type RestHandler, unknownPath, wrongVerb } from "../../rpc/rest.ts";
import type { SharedPortOptions } from "../../rpc/shared-port.ts";
import { Code, RpcError } from "../../rpc/status.ts";
import type { Allocate } from "../allocate.ts";
import {
  type AllocationRequest,
  AllocationRequestSchema,
  AllocationResponseSchema,
  AllocationService,
} from "../generated/allocation_pb.ts";
import { Health, HealthCheckResponse_ServingStatus as Serving } from "../generated/health_pb.ts";
import { responseFromStatus, specFromRequest } from "./proto.ts";
import { takingTurns } from "./turns.ts";

export interface ServiceOptions {
  allocate: Allocate;
  settings: Settings;
  /** The HTTP status that stands for "no match", in both protocols. Default 429. */
  unallocatedStatusCode?: number;
  /** Aborts when the process begins to shut down. */
  stopping: AbortSignal;
}

export const REQUEST_BYTES_MAX = 1024 * 1024;
const REQUESTS_PER_TURN = 12;
const REST_PATH = "/gameserverallocation";

const UNALLOCATED_CODES: Readonly<Record<number, number>> = {
  200: Code.Ok,
  400: Code.InvalidArgument,
  401: Code.Unauthenticated,
  403: Code.PermissionDenied,
  404: Code.NotFound,
  409: Code.AlreadyExists,
  422: Code.InvalidArgument,
  499: Code.Canceled,
  500: Code.Internal,
  501: Code.Unimplemented,
  503: Code.Unavailable,
  504: Code.DeadlineExceeded,
};

export function allocationService(options: ServiceOptions): Pick<SharedPortOptions, "grpc" | "rest"> {
  const { allocate, settings, unallocatedStatusCode = 429, stopping } = options;
  const unallocatedCode = UNALLOCATED_CODES[unallocatedStatusCode] ?? Code.ResourceExhausted;

  const turn = takingTurns(REQUESTS_PER_TURN);

  async function answer(request: AllocationRequest, call: Call) {
    await turn();
    const status = await allocate(admitted(request, settings), call);
    if (status.state === "Allocated") return responseFromStatus(status);
    const code = status.state === "Contention" ? Code.Aborted : unallocatedCode;
    if (code === Code.Ok) return {};
    throw new RpcError(code, status.message);
  }

  const rest: RestHandler = async ({ method, url, body }, call) => {
    if (url.split("?", 1)[0] !== REST_PATH) throw unknownPath();
    if (method !== "POST") throw wrongVerb();
    const request = fromProtoJson(
      AllocationRequestSchema,
      parseJsonBody(await readBody(body, REQUEST_BYTES_MAX)),
    );
    return toProtoJson(AllocationResponseSchema, await answer(request, call));
  };

  const health = () => ({ status: stopping.aborted ? Serving.NOT_SERVING : Serving.SERVING });
  const routes = [
    unary(AllocationService.method.allocate, answer),
    unary(Health.method.check, health),
    serverStream(Health.method.watch, async function* (_request, { signal }) {
      yield health();
      if (stopping.aborted) return;
      await once(stopping, "abort", { signal });
      yield health();
    }),
  ];
  return { rest, grpc: grpcHandler(routes, REQUEST_BYTES_MAX) };
}

function admitted(request: AllocationRequest, settings: Settings) {
  try {
    return admitAllocation(
      { spec: specFromRequest(request, settings) },
      request.namespace || "default",
      settings,
    );
  } catch (error) {
    // 422 is no gRPC code, but it is the one that Agones' clients get.
    throw error instanceof ApiError ? new RpcError(error.code, error.message) : error;
  }
}
