import { ApiError } from "../resources/api-error.ts";
import { messageOf } from "../support/log.ts";
import { RpcError } from "./status.ts";

const REASONS: Readonly<Record<number, string>> = {
  400: "BadRequest",
  408: "Timeout",
  409: "Conflict",
  413: "RequestEntityTooLarge",
  422: "Invalid",
  429: "TooManyRequests",
  503: "ServiceUnavailable",
  504: "Timeout",
};

/** Any failure, as a Kubernetes-style API reports it. */
export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const code = error instanceof RpcError ? error.httpStatus : 500;
  return new ApiError(code, REASONS[code] ?? "InternalError", messageOf(error));
}
