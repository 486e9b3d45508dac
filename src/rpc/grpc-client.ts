import { type ClientHttp2Session, constants, type IncomingHttpHeaders } from "node:http2";
import { unescape } from "node:querystring";
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { systemClock } from "../support/clock.ts";
import { messageOf } from "../support/log.ts";
import type { Method } from "./grpc-server.ts";
import {
  CONTENT_TYPE,
  decode,
  Deframer,
  encodeFrame,
  formatTimeout,
  MESSAGE_BYTES_MAX,
  pathOf,
} from "./grpc-wire.ts";
import { Code, RpcError } from "./status.ts";

export interface CallOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  metadata?: Readonly<Record<string, string>>;
}

/** The call failed without the server's verdict. Unless `wasSent` is false, it may have taken effect. */
export class UnansweredError extends RpcError {
  constructor(
    code: number,
    message: string,
    readonly wasSent: boolean,
  ) {
    super(code, message);
  }
}

/** Rejects with the server's status as an `RpcError`, or with an `UnansweredError`. */
export async function callUnary<I extends DescMessage, O extends DescMessage>(
  session: ClientHttp2Session,
  method: Method<"unary", I, O>,
  request: MessageInitShape<I>,
  options: CallOptions,
): Promise<MessageShape<O>> {
  if (options.signal?.aborted) throw new UnansweredError(Code.Canceled, "the call was cancelled", false);
  if (session.closed || session.destroyed) {
    throw new UnansweredError(Code.Unavailable, "the connection is closed", false);
  }
  const frame = encodeFrame(method.input, request);
  return decode(method.output, await exchange(session, pathOf(method), frame, options));
}

function exchange(session: ClientHttp2Session, path: string, frame: Buffer, options: CallOptions) {
  const { timeoutMs, signal, metadata } = options;
  return new Promise<Buffer>((resolve, reject) => {
    const stream = session.request({
      ...metadata,
      ":method": "POST",
      ":path": path,
      "content-type": CONTENT_TYPE,
      te: "trailers",
      "grpc-timeout": formatTimeout(timeoutMs),
    });
    const deframer = new Deframer(MESSAGE_BYTES_MAX);
    let reply: Buffer | undefined;

    const giveUp = (code: number, why: string) => {
      const wasSent = !stream.pending && stream.rstCode !== constants.NGHTTP2_REFUSED_STREAM;
      reject(new UnansweredError(code, why, wasSent));
      stream.close(constants.NGHTTP2_CANCEL);
    };
    const rejectIfFailed = (headers: IncomingHttpHeaders) => {
      const code = Number(headers["grpc-status"] ?? Code.Ok);
      if (code !== Code.Ok) reject(new RpcError(code, unescape(String(headers["grpc-message"] ?? ""))));
    };
    const onAbort = () => giveUp(Code.Canceled, "the call was cancelled");
    const cancelTimer = systemClock.after(timeoutMs, () => {
      giveUp(Code.DeadlineExceeded, `no answer within ${timeoutMs} ms`);
      // The peer may have gone without a word. Later calls then fail to connect, which is safe to act on.
      session.close();
    });
    signal?.addEventListener("abort", onAbort);

    let isOk = false;
    stream.on("response", (headers) => {
      const httpStatus = headers[":status"];
      if (httpStatus === 200) rejectIfFailed(headers);
      else giveUp(Code.Unavailable, `the peer answered HTTP ${httpStatus}, not gRPC`);
    });
    stream.on("trailers", (trailers) => {
      rejectIfFailed(trailers);
      isOk = trailers["grpc-status"] === "0";
    });
    stream.on("data", (chunk: Buffer) => {
      try {
        reply = deframer.push(chunk)[0] ?? reply;
      } catch (error) {
        giveUp(RpcError.from(error).code, messageOf(error));
      }
    });
    stream.on("error", (error) => giveUp(Code.Unavailable, messageOf(error.cause ?? error)));
    stream.on("close", () => {
      cancelTimer();
      signal?.removeEventListener("abort", onAbort);
      if (isOk && reply) resolve(reply);
      else giveUp(Code.Unavailable, "the call ended without an answer");
    });
    stream.end(frame);
  });
}
