// gRPC on bare `node:http2` streams. A library would own the port, and would cost every sidecar megabytes.
import { once } from "node:events";
import type { IncomingHttpHeaders, OutgoingHttpHeaders, ServerHttp2Stream } from "node:http2";
import type { DescMessage, DescMethod, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { type Cancel, systemClock } from "../support/clock.ts";
import { type Call, CancellableCall } from "./call.ts";
import {
  CONTENT_TYPE,
  decode,
  Deframer,
  encodeFrame,
  MESSAGE_BYTES_MAX,
  parseTimeoutMs,
  pathOf,
  statusTrailers,
} from "./grpc-wire.ts";
import { Code, RpcError } from "./status.ts";

export type Method<Kind extends DescMethod["methodKind"], I, O> = Pick<DescMethod, "name" | "parent"> & {
  methodKind: Kind;
  input: I;
  output: O;
};

export type UnaryHandler<I extends DescMessage, O extends DescMessage> = (
  request: MessageShape<I>,
  call: Call,
) => MessageInitShape<O> | Promise<MessageInitShape<O>>;

export interface GrpcRoute {
  path: string;
  serve(call: ServerCall): void;
}

export type StreamHandler = (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void;

const RESPONSE_HEADERS = { ":status": 200, "content-type": CONTENT_TYPE, "grpc-accept-encoding": "identity" };
const OK = { "grpc-status": "0" };
/** A client that has opened a call must finish sending its one message within this. */
const REQUEST_TIMEOUT_MS = 30_000;

class ServerCall extends CancellableCall {
  #isFinished = false;
  #cancelTimer: Cancel | undefined;
  #deadlineMs = Infinity;

  constructor(
    private readonly stream: ServerHttp2Stream,
    private readonly deframer: Deframer,
  ) {
    super();
    // A reset stream closes too, and that is handled once for both.
    stream.on("error", () => {});
    stream.on("close", () => {
      this.#cancelTimer?.();
      if (!this.#isFinished) this.cancel();
      this.#isFinished = true;
    });
  }

  expireAfter(timeoutMs: number): void {
    this.#deadlineMs = timeoutMs;
    this.#cancelTimer = this.#failAfter(timeoutMs, "the deadline has passed");
  }

  read(onMessage: (bytes: Buffer) => void, onEnd: () => void | Promise<void>): void {
    this.stream.on("data", (chunk: Buffer) => {
      try {
        if (!this.#isFinished) for (const bytes of this.deframer.push(chunk)) onMessage(bytes);
      } catch (error) {
        this.fail(error);
      }
    });
    this.stream.on("end", () => void this.#conclude(onEnd));
  }

  readOne(answer: (bytes: Buffer) => Promise<void>): void {
    const notOne = () => new RpcError(Code.Unimplemented, "this method takes exactly one message");
    const stopWaiting =
      this.#deadlineMs > REQUEST_TIMEOUT_MS
        ? this.#failAfter(REQUEST_TIMEOUT_MS, "the request was not sent in time")
        : undefined;
    if (stopWaiting) this.stream.on("close", stopWaiting);
    let request: Buffer | undefined;
    this.read(
      (bytes) => {
        if (request) throw notOne();
        request = bytes;
      },
      () => {
        stopWaiting?.();
        if (!request) throw notOne();
        return answer(request);
      },
    );
  }

  /** Resolves when the client is ready for more. */
  async send(frame: Buffer): Promise<void> {
    if (!this.#isOpen) return;
    this.#respond();
    if (!this.stream.write(frame)) await once(this.stream, "drain", { signal: this.signal });
  }

  finish(lastFrame?: Buffer, trailers: OutgoingHttpHeaders = OK): void {
    if (!this.#isOpen) return;
    this.#isFinished = true;
    const { stream } = this;
    if (lastFrame || stream.headersSent) {
      this.#respond();
      stream.on("wantTrailers", () => stream.sendTrailers(trailers));
      stream.end(lastFrame);
    } else {
      stream.respond({ ...RESPONSE_HEADERS, ...trailers }, { endStream: true });
      // Tells a client that is still sending to stop.
      if (!stream.readableEnded) stream.resume().close();
    }
  }

  fail(error: unknown): void {
    this.finish(undefined, statusTrailers(RpcError.from(error)));
  }

  get #isOpen(): boolean {
    return !this.#isFinished && !this.stream.closed && !this.stream.destroyed;
  }

  async #conclude(onEnd: () => void | Promise<void>): Promise<void> {
    // Node ends the readable side of a stream that the client has reset, too.
    if (!this.#isOpen) return;
    try {
      if (this.deframer.isMidMessage) throw new RpcError(Code.Internal, "the request ends inside a message");
      await onEnd();
    } catch (error) {
      this.fail(error);
    }
  }

  #respond(): void {
    if (!this.stream.headersSent) this.stream.respond(RESPONSE_HEADERS, { waitForTrailers: true });
  }

  #failAfter(delayMs: number, why: string): Cancel {
    return systemClock.after(delayMs, () => {
      this.fail(new RpcError(Code.DeadlineExceeded, why));
      this.cancel();
    });
  }
}

export function unary<I extends DescMessage, O extends DescMessage>(
  method: Method<"unary", I, O>,
  handle: UnaryHandler<I, O>,
): GrpcRoute {
  return {
    path: pathOf(method),
    serve: (call) =>
      call.readOne(async (bytes) => {
        call.finish(encodeFrame(method.output, await handle(decode(method.input, bytes), call)));
      }),
  };
}

/** `handle` must end its iteration when `call.signal` aborts. */
export function serverStream<I extends DescMessage, O extends DescMessage>(
  method: Method<"server_streaming", I, O>,
  handle: (request: MessageShape<I>, call: Call) => AsyncIterable<MessageInitShape<O>>,
): GrpcRoute {
  return {
    path: pathOf(method),
    serve: (call) =>
      call.readOne(async (bytes) => {
        for await (const message of handle(decode(method.input, bytes), call)) {
          await call.send(encodeFrame(method.output, message));
        }
        call.finish();
      }),
  };
}

export function clientStream<I extends DescMessage, O extends DescMessage>(
  method: Method<"client_streaming", I, O>,
  open: (call: Call) => { onMessage(message: MessageShape<I>): void; onEnd(): MessageInitShape<O> },
): GrpcRoute {
  return {
    path: pathOf(method),
    serve(call) {
      const receiver = open(call);
      call.read(
        (bytes) => receiver.onMessage(decode(method.input, bytes)),
        () => call.finish(encodeFrame(method.output, receiver.onEnd())),
      );
    },
  };
}

export function isGrpc(headers: IncomingHttpHeaders): boolean {
  return /^application\/grpc(\+proto)?($|;)/.test(headers["content-type"] ?? "");
}

/** A listener for an HTTP/2 server's `stream` event. */
export function grpcHandler(
  routes: readonly GrpcRoute[],
  messageBytesMax = MESSAGE_BYTES_MAX,
): StreamHandler {
  const byPath = new Map(routes.map((route) => [route.path, route]));
  return (stream, headers) => {
    const call = new ServerCall(stream, new Deframer(messageBytesMax));
    try {
      if (!isGrpc(headers) || headers[":method"] !== "POST") {
        return call.finish(undefined, { ":status": 415, "grpc-status": String(Code.Internal) });
      }
      const route = byPath.get(headers[":path"] ?? "");
      if (!route) throw new RpcError(Code.Unimplemented, `unknown method ${headers[":path"]}`);
      const timeout = headers["grpc-timeout"];
      if (timeout) call.expireAfter(parseTimeoutMs(String(timeout)));
      route.serve(call);
    } catch (error) {
      call.fail(error);
    }
  };
}
