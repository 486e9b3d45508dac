// The ways to ask for an allocation. Requests are encoded before the clock starts and answers are decoded
// after it stops, so that the driver takes little CPU from what it measures.
import { once } from "node:events";
import { type ClientHttp2Session, connect, type OutgoingHttpHeaders } from "node:http2";
import { fromJson, type JsonObject } from "@bufbuild/protobuf";
import type { ClientTls } from "../lab/allocator.ts";
import { NAMESPACE } from "../lab/fleets.ts";
import { AllocationService } from "../src/allocation/generated/allocation_pb.ts";
import type { ApiClient } from "../src/api-client/client.ts";
import { collectionRoute } from "../src/api-client/routes.ts";
import type { AllocationSpec, GameServerAllocation, Selector } from "../src/resources/allocation.ts";
import { ApiError } from "../src/resources/api-error.ts";
import { Allocations, typeOf } from "../src/resources/kinds.ts";
import { Label } from "../src/resources/names.ts";
import { CONTENT_TYPE, decode, encodeFrame, pathOf } from "../src/rpc/grpc-wire.ts";

export interface Answer {
  gameServerName: string;
  address?: string;
  ports?: { port: number }[] | null;
}

/** Decodes the reply. It gives nothing for a refusal or a failure. */
export type Reply = () => Answer | undefined;

/** Prepares a call, which can be made any number of times. */
export type Front = (request: GameServerAllocation) => () => Promise<Reply>;

export interface Endpoint {
  /** `host:port` of each replica. Calls go to them in turn, as through an even load balancer. */
  replicas: string[];
  tls: ClientTls;
}

const METHOD = AllocationService.method.allocate;
const FRAME_HEADER_BYTES = 5;
const refused: Reply = () => undefined;

export function inFleet(name: string, more: Partial<Selector> = {}): Selector {
  return { matchLabels: { [Label.fleet]: name }, gameServerState: "Ready", ...more };
}

export function request(selectors: Selector[], more: Partial<AllocationSpec> = {}, namespace = NAMESPACE) {
  const spec: AllocationSpec = { selectors, scheduling: "Packed", ...more };
  return { ...typeOf(Allocations), metadata: { namespace }, spec };
}

export function answerIn({ status }: Pick<GameServerAllocation, "status">): Reply {
  return status?.state === "Allocated" ? () => status : refused;
}

function protoJsonOf({ metadata, spec: { selectors, ...rest } }: GameServerAllocation): JsonObject {
  const gameServerSelectors = selectors.map((selector) => ({
    ...selector,
    gameServerState: selector.gameServerState.toUpperCase(),
  }));
  return { ...rest, namespace: metadata.namespace, gameServerSelectors } as JsonObject;
}

/** Resolves to the body, which is empty if the call failed. */
function post(session: ClientHttp2Session, headers: OutgoingHttpHeaders, body: Buffer | string) {
  return new Promise<Buffer>((resolve) => {
    const chunks: Buffer[] = [];
    const stream = session.request(headers).end(body);
    stream.on("data", (chunk: Buffer) => chunks.push(chunk));
    stream.on("error", () => chunks.splice(0));
    stream.on("close", () => resolve(Buffer.concat(chunks)));
  });
}

/** gRPC and REST over one HTTP/2 connection to each replica. */
export async function openFronts(endpoint: Endpoint) {
  const { replicas, tls } = endpoint;
  // The authority is checked, but not the name: Agones' certificate has none.
  const options = { ...tls, checkServerIdentity: () => undefined };
  const sessions = replicas.map((replica) => connect(`https://${replica}`, options));
  await Promise.all(sessions.map((session) => once(session, "connect")));
  // A broken connection shows in its calls.
  for (const session of sessions) session.on("error", () => {});
  let calls = 0;
  const next = () => sessions[calls++ % sessions.length] as ClientHttp2Session;

  const grpc: Front = (allocation) => {
    const headers = {
      ":method": "POST",
      ":path": pathOf(METHOD),
      "content-type": CONTENT_TYPE,
      te: "trailers",
    };
    const frame = encodeFrame(METHOD.input, fromJson(METHOD.input, protoJsonOf(allocation)));
    return async () => {
      const body = await post(next(), headers, frame);
      return body.length > 0 ? () => decode(METHOD.output, body.subarray(FRAME_HEADER_BYTES)) : refused;
    };
  };
  const rest: Front = (allocation) => {
    const headers = {
      ":method": "POST",
      ":path": "/gameserverallocation",
      "content-type": "application/json",
    };
    const text = JSON.stringify(protoJsonOf(allocation));
    return async () => {
      const body = await post(next(), headers, text);
      return () => (body.includes('"gameServerName"') ? (JSON.parse(body.toString()) as Answer) : undefined);
    };
  };
  return { endpoint, grpc, rest, close: () => sessions.forEach((session) => session.destroy()) };
}

export type Fronts = Awaited<ReturnType<typeof openFronts>>;

export function apiFront(client: ApiClient): Front {
  return (body) => async () => {
    const route = collectionRoute(Allocations, body.metadata.namespace);
    try {
      return answerIn(await client.request<GameServerAllocation>({ ...route, method: "POST", body }));
    } catch (error) {
      if (error instanceof ApiError) return refused;
      throw error;
    }
  };
}
