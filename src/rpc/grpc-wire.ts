// gRPC's encodings on HTTP/2: length-prefixed messages, the timeout header and the status trailers.
import { create, type DescMessage, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { messageOf } from "../support/log.ts";
import { Code, RpcError } from "./status.ts";

export const CONTENT_TYPE = "application/grpc";
/** gRPC's customary limit. */
export const MESSAGE_BYTES_MAX = 4 * 1024 * 1024;

const PREFIX_BYTES = 5;
/** Percent-encoding can make it nine times as long, and clients refuse trailers over 8 KiB. */
const STATUS_LENGTH_MAX = 800;

export function pathOf(method: { name: string; parent: { typeName: string } }): string {
  return `/${method.parent.typeName}/${method.name}`;
}

export function encodeFrame<D extends DescMessage>(schema: D, message: MessageInitShape<D>): Buffer {
  const bytes = toBinary(schema, create(schema, message));
  const frame = Buffer.allocUnsafe(PREFIX_BYTES + bytes.length);
  frame.writeUInt8(0);
  frame.writeUInt32BE(bytes.length, 1);
  frame.set(bytes, PREFIX_BYTES);
  return frame;
}

export function decode<D extends DescMessage>(schema: D, bytes: Uint8Array) {
  try {
    return fromBinary(schema, bytes, { readUnknownFields: false });
  } catch (error) {
    throw new RpcError(Code.Internal, `cannot decode ${schema.typeName}: ${messageOf(error)}`);
  }
}

/** Cuts a stream's bytes into messages, wherever its chunks happen to end. */
export class Deframer {
  #chunks: Buffer[] = [];
  #heldBytes = 0;
  #neededBytes = PREFIX_BYTES;

  constructor(private readonly messageBytesMax: number) {}

  get isMidMessage(): boolean {
    return this.#heldBytes > 0;
  }

  /** The messages that `chunk` completes. An oversized one is refused as soon as its length is known. */
  push(chunk: Buffer): Buffer[] {
    this.#chunks.push(chunk);
    this.#heldBytes += chunk.length;
    if (this.#heldBytes < this.#neededBytes) return [];

    const messages: Buffer[] = [];
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    while (rest.length >= (this.#neededBytes = this.#frameBytes(rest))) {
      messages.push(rest.subarray(PREFIX_BYTES, this.#neededBytes));
      rest = rest.subarray(this.#neededBytes);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#heldBytes = rest.length;
    return messages;
  }

  #frameBytes(start: Buffer): number {
    if (start.length < PREFIX_BYTES) return PREFIX_BYTES;
    if (start[0] !== 0) throw new RpcError(Code.Unimplemented, "compressed messages are not supported");
    const bytes = start.readUInt32BE(1);
    if (bytes <= this.messageBytesMax) return PREFIX_BYTES + bytes;
    throw new RpcError(
      Code.ResourceExhausted,
      `a message of ${bytes} bytes is over the limit of ${this.messageBytesMax}`,
    );
  }
}

const UNIT_MS: Readonly<Record<string, number>> = {
  H: 3_600_000,
  M: 60_000,
  S: 1000,
  m: 1,
  u: 1e-3,
  n: 1e-6,
};

export function parseTimeoutMs(header: string): number {
  const unitMs = UNIT_MS[header.slice(-1)];
  if (unitMs && /^\d{1,8}.$/.test(header)) return Number.parseInt(header) * unitMs;
  throw new RpcError(Code.Internal, `malformed grpc-timeout "${header}"`);
}

export function formatTimeout(timeoutMs: number): string {
  return `${Math.min(99_999_999, Math.max(1, Math.ceil(timeoutMs)))}m`;
}

export function statusTrailers({ code, message }: RpcError): Record<string, string> {
  // Through bytes, since the cut can leave half a surrogate pair, which `encodeURI` refuses.
  const text = Buffer.from(message.slice(0, STATUS_LENGTH_MAX)).toString();
  return { "grpc-status": String(code), "grpc-message": encodeURI(text) };
}
