import type { Readable } from "node:stream";
import { Code, RpcError } from "./status.ts";

const BODY_TIMEOUT_MS = 30_000;

/**
 * A request's body. One that is too large or too slow is refused with an `RpcError` and the rest is
 * discarded; the stream is not destroyed, so that the refusal can still be sent.
 */
export function readBytes(body: Readable, bytesMax: number, timeoutMs = BODY_TIMEOUT_MS): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const refuse = (error: RpcError) => {
      clearTimeout(timer);
      body.off("data", onData).off("end", onEnd).off("close", onClose);
      reject(error);
    };
    const onData = (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= bytesMax) chunks.push(chunk);
      else refuse(new RpcError(Code.InvalidArgument, `the body is over the limit of ${bytesMax} bytes`, 413));
    };
    const onEnd = () => {
      clearTimeout(timer);
      body.off("close", onClose);
      resolve(Buffer.concat(chunks));
    };
    const onClose = () => refuse(new RpcError(Code.Canceled, "the request was cut short"));
    const timer = setTimeout(
      () => refuse(new RpcError(Code.DeadlineExceeded, "the body was not sent in time", 408)),
      timeoutMs,
    );
    body.on("data", onData).on("end", onEnd).on("close", onClose);
  });
}

export async function readBody(body: Readable, bytesMax: number, timeoutMs?: number): Promise<string> {
  return (await readBytes(body, bytesMax, timeoutMs)).toString();
}
