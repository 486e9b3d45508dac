// JSON requests and replies, the same over HTTP/1.1 and over a bare HTTP/2 stream.
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { IncomingHttpHeaders } from "node:http2";
import type { Readable } from "node:stream";
import { type Call, CancellableCall } from "./call.ts";
import type { StreamHandler } from "./grpc-server.ts";
import { Code, RpcError } from "./status.ts";

export interface RestRequest {
  method: string;
  /** The path and the query. */
  url: string;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** Resolves to the JSON of a 200 reply. What it throws is sent as an `RpcError`. */
export type RestHandler = (request: RestRequest, call: Call) => Promise<unknown>;

export const unknownPath = () => new RpcError(Code.NotFound, "Not Found");
export const wrongVerb = () => new RpcError(Code.Unimplemented, "Method Not Allowed");

interface Reply {
  status: number;
  text: string;
}

async function replyTo(handle: RestHandler, request: RestRequest, call: Call): Promise<Reply> {
  try {
    return { status: 200, text: JSON.stringify(await handle(request, call)) };
  } catch (error) {
    const failure = RpcError.from(error);
    return { status: failure.httpStatus, text: JSON.stringify(failure) };
  }
}

function headersOf({ text }: Reply) {
  return { "content-type": "application/json", "content-length": Buffer.byteLength(text) };
}

/** A call that is cancelled if the client leaves before the response has ended. */
export function callOf(response: ServerResponse): Call {
  const call = new CancellableCall();
  response.on("close", () => response.writableEnded || call.cancel());
  return call;
}

function requestOf(body: IncomingMessage): RestRequest {
  const { method = "GET", url = "/", headers } = body;
  return { method, url, headers, body };
}

export function restOverHttp1(handle: RestHandler): RequestListener {
  return (request, response) => {
    void replyTo(handle, requestOf(request), callOf(response)).then((reply) => {
      response.writeHead(reply.status, headersOf(reply)).end(reply.text);
    });
  };
}

export function restOverHttp2(handle: RestHandler): StreamHandler {
  return (stream, headers) => {
    const call = new CancellableCall();
    stream.on("error", () => {});
    stream.on("close", () => stream.headersSent || call.cancel());
    const request = {
      method: headers[":method"] ?? "GET",
      url: headers[":path"] ?? "/",
      headers,
      body: stream,
    };
    void replyTo(handle, request, call).then((reply) => {
      if (stream.closed || stream.destroyed) return;
      stream.respond({ ":status": reply.status, ...headersOf(reply) });
      if (!stream.writableEnded) stream.end(reply.text);
    });
  };
}
