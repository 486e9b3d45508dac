// What the aggregated API and the single machine's have in common.
import { stringify } from "yaml";
import { ApiError } from "../resources/api-error.ts";
import { badRequest } from "../resources/refusals.ts";
import { stringifyJson } from "../support/json.ts";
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

/** As JSON, unless the client asks for YAML. `json` saves serialising `value` again. */
export function encodeReply(accept: string | undefined, value: unknown, json?: string) {
  return /^application\/yaml\b/.test(accept ?? "")
    ? { type: "application/yaml", text: stringify(value, { version: "1.1", aliasDuplicateObjects: false }) }
    : { type: "application/json", text: json ?? stringifyJson(value) };
}

export function isDryRun(query: URLSearchParams): boolean {
  const given = query.get("dryRun");
  if (given && given !== "All") throw badRequest(`dryRun must be All, not "${given}"`);
  return given === "All";
}
