import type { IncomingMessage, ServerResponse } from "node:http";
import { BODY_BYTES_MAX, parseBody } from "../../resources/request-body.ts";
import { asApiError, encodeReply } from "../../rpc/api-conventions.ts";
import { readBytes } from "../../rpc/body.ts";
import { CancellableCall } from "../../rpc/call.ts";
import { badRequest } from "../../resources/refusals.ts";
import { decodeProtobuf, PROTOBUF_TYPE } from "./protobuf.ts";

export const JSON_TYPE = "application/json";
/** A client that takes nothing of a reply for this long is cut off. */
const STALL_TIMEOUT_MS = 60_000;
const WARNINGS_MAX = 20;
const WARNING_LENGTH_MAX = 300;

/** One request and its reply. */
export class Exchange {
  readonly call = new CancellableCall();
  readonly query: URLSearchParams;
  readonly #pathText: string;
  #path: string[] | undefined;

  constructor(
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
  ) {
    const [path = "", ...query] = (request.url ?? "").split("?");
    this.#pathText = path;
    this.query = new URLSearchParams(query.join("?"));
    response.once("close", () => this.call.cancel());
  }

  get path(): readonly string[] {
    try {
      return (this.#path ??= this.#pathText.split("/").filter(Boolean).map(decodeURIComponent));
    } catch {
      throw badRequest("the path has a malformed escape");
    }
  }

  /** Without its parameters. */
  get contentType(): string {
    return this.request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "";
  }

  text(name: string): string | undefined {
    return this.query.get(name) || undefined;
  }

  flag(name: string): boolean {
    return !["false", "0", undefined].includes(this.query.get(name)?.toLowerCase());
  }

  count(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^\d{1,15}$/.test(text)) throw badRequest(`${name} must be a whole number, not "${text}"`);
    return Number(text);
  }

  choice<const V extends string>(name: string, choices: readonly V[]): V | undefined {
    const text = this.text(name);
    if (text === undefined || choices.includes(text as V)) return text as V | undefined;
    throw badRequest(`${name} must be ${choices.join(" or ")}, not "${text}"`);
  }

  /** `undefined` for an empty one. */
  async body(): Promise<unknown> {
    const bytes = await readBytes(this.request, BODY_BYTES_MAX);
    if (bytes.length === 0) return undefined;
    return this.contentType === PROTOBUF_TYPE ? decodeProtobuf(bytes) : parseBody(bytes, this.contentType);
  }

  /** kubectl prints these. They quote what users wrote, so only printable ASCII goes into the header. */
  warn(warnings: string[]): void {
    const printable = (text: string) => text.slice(0, WARNING_LENGTH_MAX).replaceAll(/[^ -~]/g, "?");
    const headers = warnings.slice(0, WARNINGS_MAX).map((text) => `299 - ${JSON.stringify(printable(text))}`);
    this.response.setHeader("warning", headers);
  }

  /** `json` saves serialising `value` again. */
  send(code: number, value: unknown, json?: string): void {
    const { type, text } = encodeReply(this.request.headers.accept, value, json);
    this.sendText(code, type, text);
  }

  sendText(code: number, type: string, text: string): void {
    this.response
      .writeHead(code, { ...headersFor(type), "content-length": Buffer.byteLength(text) })
      .end(text);
  }

  /** Starts a reply that is written piece by piece. */
  begin(type: string): void {
    this.response.writeHead(200, headersFor(type)).flushHeaders();
  }

  /** Writes at the client's pace. It stops early if the client leaves. */
  async write(pieces: Iterable<string> | AsyncIterable<Uint8Array>): Promise<void> {
    for await (const piece of pieces) {
      if (this.call.isCancelled) return;
      if (!this.response.write(piece)) await this.drained();
    }
  }

  /** Resolves once the client has taken what was written, or is gone. */
  async drained(): Promise<void> {
    const { response } = this;
    if (this.call.isCancelled || !response.writableNeedDrain) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(() => response.destroy(), STALL_TIMEOUT_MS);
      const done = () => {
        clearTimeout(timer);
        response.off("drain", done).off("close", done);
        resolve();
      };
      response.on("drain", done).on("close", done);
    });
  }

  refuse(error: unknown): void {
    const { request, response } = this;
    // Breaking off is the only way left to tell the client that what it got is not whole.
    if (response.headersSent) return void response.destroy();
    const refusal = asApiError(error);
    const retryAfter = refusal.details?.retryAfterSeconds;
    if (retryAfter) response.setHeader("retry-after", retryAfter);
    // Whoever has no token gets no connection to hold on to.
    if (refusal.code === 401) response.setHeader("connection", "close");
    request.resume();
    this.send(refusal.code, refusal.toStatus());
  }
}

function headersFor(type: string) {
  return { "content-type": type, "cache-control": "no-cache, private", "x-content-type-options": "nosniff" };
}
