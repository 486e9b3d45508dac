import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape } from "node:querystring";
import { readBody } from "../rpc/body.ts";
import { fromProtoJson, parseJsonBody, toProtoJson } from "../rpc/proto-json.ts";
import { callOf, type RestRequest, restOverHttp1, unknownPath, wrongVerb } from "../rpc/rest.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { type Door, refuseWebPages } from "./browser-guard.ts";
import { GameServerSchema } from "./generated/sdk_pb.ts";
import { invoke, type SdkMethod, type Served } from "./method.ts";
import { METHODS, REQUEST_BYTES_MAX } from "./methods.ts";
import { ping, watch } from "./stable-methods.ts";

type Json = Record<string, unknown>;

export const WATCH_PATH = "/watch/gameserver";
const HEALTH_PATH = "/health";
const LIST_FIELDS = ["name", "capacity", "values"];

const ROUTES = METHODS.map((method) => {
  const [verb, path = ""] = method.route.split(" ");
  return { method, verb, pattern: new RegExp(`^${path.replace(/\{(\w+)\}/, "(?<$1>[^/]+)")}$`) };
});

export const pathIn = (url = "") => url.split("?", 1)[0] ?? "";

export function serveRest(
  served: Served,
  door: Door,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  let respond = restOverHttp1((rest) => answer(served, rest));
  try {
    refuseWebPages(request.headers, door);
    if (request.method === "GET" && pathIn(request.url) === WATCH_PATH) {
      respond = () => void streamWatch(served, request, response);
    }
  } catch (refusal) {
    respond = restOverHttp1(() => Promise.reject(refusal));
  }
  respond(request, response);
}

/** The watch as JSON texts. A failure is the last of them. */
export async function* watchAsJson(served: Served, signal: AbortSignal): AsyncGenerator<string> {
  try {
    for await (const server of watch(served, signal)) {
      yield JSON.stringify({ result: toProtoJson(GameServerSchema, server) });
    }
  } catch (error) {
    yield JSON.stringify({ error: RpcError.from(error) });
  }
}

async function streamWatch(
  served: Served,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { signal } = callOf(response);
  request.resume();
  response.setHeader("content-type", "application/json");
  for await (const line of watchAsJson(served, signal)) {
    if (!response.write(`${line}\n`)) await once(response, "drain", { signal }).catch(() => {});
  }
  response.end();
}

async function answer(served: Served, request: RestRequest): Promise<unknown> {
  const path = pathIn(request.url);
  if (path === HEALTH_PATH && request.method === "POST") return receivePings(served, request);
  const routes = ROUTES.filter(({ pattern }) => pattern.test(path));
  const route = routes.find(({ verb }) => verb === request.method);
  if (!route)
    throw routes.length > 0 || path === HEALTH_PATH || path === WATCH_PATH ? wrongVerb() : unknownPath();

  const { method, pattern } = route;
  const text = await readBody(request.body, REQUEST_BYTES_MAX);
  const body = request.method === "GET" ? {} : parseJsonBody(text);
  const named = Object.entries(pattern.exec(path)?.groups ?? {}).map(([key, value]) => [
    key,
    unescape(value),
  ]);
  const query = new URLSearchParams(request.url.slice(path.length));
  const json = requestJson(method, body, Object.fromEntries(named), query);
  return toProtoJson(method.rpc.output, await invoke(served, method, fromProtoJson(method.rpc.input, json)));
}

/** The body is the whole request, except for the two updates. A name in the path beats the body's. */
function requestJson({ rpc }: SdkMethod, body: Json, named: Json, query: URLSearchParams): Json {
  const fields = { ...body, ...named };
  if (rpc.name === "UpdateCounter") return { counterUpdateRequest: fields };
  if (rpc.name !== "UpdateList") return fields;
  const updateMask = query.get("updateMask") || query.get("update_mask");
  if (updateMask) return { list: fields, updateMask };
  const unknown = Object.keys(body).find((key) => !LIST_FIELDS.includes(key));
  if (unknown !== undefined) throw new RpcError(Code.InvalidArgument, `a list has no field "${unknown}"`);
  return { list: fields, updateMask: Object.keys(fields).join(",") };
}

/** The body is a stream of empty messages, which may go on for as long as the game does. */
async function receivePings(served: Served, { body }: RestRequest): Promise<Json> {
  let hasPinged = false;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if (!chunk.includes("}")) continue;
    hasPinged = true;
    ping(served);
  }
  if (!hasPinged) throw new RpcError(Code.InvalidArgument, "a health ping is a JSON object, such as {}");
  return {};
}
