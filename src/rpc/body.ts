import type { Readable } from "node:stream";
import { Code, RpcError } from "./status.ts";

const BODY_TIMEOUT_MS = 30_000;
/** In all the bodies that this process is still reading. Past it, only those of an ordinary size get through. */
export const HELD_BYTES_MAX = 128 * 1024 * 1024;
const ORDINARY_BYTES_MAX = 64 * 1024;

let heldBytes = 0;

/**
 * A request's body. One that is too large or too slow is refused with an `RpcError` and the rest is
 * discarded; the stream is not destroyed, so that the refusal can still be sent.
 */
export function readBytes(body: Readable, bytesMax: number, timeoutMs = BODY_TIMEOUT_MS): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const stop = () => {
      clearTimeout(timer);
      heldBytes -= bytes;
      body.off("data", onData).off("end", onEnd).off("close", onClose);
    };
    const refuse = (error: RpcError) => {
      stop();
      reject(error);
    };
    const onData = (chunk: Buffer) => {
      bytes += chunk.length;
      heldBytes += chunk.length;
      chunks.push(chunk);
      if (bytes > bytesMax)
        refuse(new RpcError(Code.InvalidArgument, `the body is over the limit of ${bytesMax} bytes`, 413));
      else if (heldBytes > HELD_BYTES_MAX && bytes > ORDINARY_BYTES_MAX)
        refuse(new RpcError(Code.Unavailable, "too many large bodies are being read; try again"));
    };
    const onEnd = () => {
      stop();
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
