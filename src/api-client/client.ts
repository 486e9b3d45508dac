import type { ClientRequest, IncomingMessage } from "node:http";
import { telemetry } from "../control/telemetry.ts";
import type { ApiError } from "../resources/api-error.ts";
import { sleep, systemClock } from "../support/clock.ts";
import { parseJson, stringifyJson } from "../support/json.ts";
import type { Connection } from "./connection.ts";
import { errorFromReply, readText } from "./replies.ts";
import type { Route } from "./routes.ts";
import { Transport } from "./transport.ts";

export interface ApiRequest extends Route {
  /** Default GET. */
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  query?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** Sent as JSON. */
  body?: unknown;
  /** Default JSON, or a merge patch for PATCH. */
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  /** For the whole request, retries included; for a stream, until it starts. */
  timeoutMs?: number;
  /** Says that the server would refuse a second copy of this write, so that sending one is safe. */
  isGuarded?: boolean;
  /** Called just before each attempt goes out. It stops the request by throwing. */
  beforeSend?: () => void;
  onWarning?: (header: string) => void;
}

/** No answer came, so a write may or may not have landed. */
export class NoAnswerError extends Error {
  constructor(
    server: URL,
    cause: NodeJS.ErrnoException,
    /** The server had closed a kept-alive connection, most likely before the request reached it. */
    readonly wasStaleSocket = false,
  ) {
    super(`no answer from ${server.origin}: ${cause.message || cause.code}`, { cause });
  }
}

export const REQUEST_TIMEOUT_MS = 30_000;
const ATTEMPTS_MAX = 10;
const CLOSED_BY_PEER = new Set<string | undefined>(["ECONNRESET", "EPIPE"]);

type Reader<T> = (response: IncomingMessage) => T | Promise<T>;
type Reply<T> = { value: T } | { error: ApiError; retryAfterMs: number };

/** Requests to a Kubernetes-style API. A refusal rejects with an `ApiError`. */
export class ApiClient {
  readonly #transport: Transport;

  constructor(
    readonly connection: Connection,
    private readonly timeoutMs = REQUEST_TIMEOUT_MS,
  ) {
    this.#transport = new Transport(connection);
  }

  /** The reply, parsed. The caller vouches for its type. */
  async request<T = unknown>(request: ApiRequest): Promise<T> {
    return parseJson((await this.#send(request, readText)) || "null") as T;
  }

  /** A reply that is read as it comes, such as a log. The request's `signal` breaks it off. */
  stream(request: ApiRequest): Promise<IncomingMessage> {
    return this.#send(request, (response) => response);
  }

  /** Idle connections never keep a process alive, so only a client that is dropped early needs this. */
  close(): void {
    this.#transport.closeIdle();
  }

  async #send<T>(request: ApiRequest, read: Reader<T>): Promise<T> {
    const deadline = performance.now() + (request.timeoutMs ?? this.timeoutMs);
    const isRead = (request.method ?? "GET") === "GET";
    /** Once a write has gone unanswered, a refusal of its copy proves nothing: the first may have caused it. */
    let doubt: NoAnswerError | undefined;

    for (let attempt = 1; ; attempt++) {
      if (this.#transport.needsRefresh) await this.#transport.refresh();
      const mayRetry = attempt < ATTEMPTS_MAX;
      let reply: Reply<T>;
      try {
        reply = await this.#attempt(request, read, deadline);
      } catch (error) {
        if (!(error instanceof NoAnswerError)) throw doubt ?? error;
        // Whatever befell this connection has most likely befallen the idle ones too.
        this.#transport.closeIdle();
        if (!mayRetry || !error.wasStaleSocket || !(isRead || request.isGuarded)) throw error;
        if (!isRead) doubt = error;
        continue;
      }
      if ("value" in reply) return reply.value;

      const { error, retryAfterMs } = reply;
      if (mayRetry && error.code === 401 && (await this.#transport.refresh())) continue;
      const isWorthWaiting = error.code === 429 || (isRead && error.code >= 500);
      if (!(mayRetry && isWorthWaiting && performance.now() + retryAfterMs < deadline)) throw doubt ?? error;
      await sleep(systemClock, retryAfterMs, request.signal);
    }
  }

  #attempt<T>(request: ApiRequest, read: Reader<T>, deadline: number): Promise<Reply<T>> {
    const { method = "GET", endpoint = "other", signal } = request;
    signal?.throwIfAborted();
    const body = request.body === undefined ? undefined : stringifyJson(request.body);
    const startedAt = performance.now();
    let statusCode = 0;
    let timer: NodeJS.Timeout;

    return new Promise<Reply<T>>((resolve, reject) => {
      const stop = (reason: unknown) => {
        reject(reason);
        outgoing.destroy();
      };
      const fail = (cause: NodeJS.ErrnoException) => {
        const wasStaleSocket = outgoing.reusedSocket && statusCode === 0 && CLOSED_BY_PEER.has(cause.code);
        stop(new NoAnswerError(this.connection.server, cause, wasStaleSocket));
      };
      const outgoing = this.#transport.open(
        { method, path: pathOf(request), headers: headersOf(request, body) },
        () => {
          try {
            request.beforeSend?.();
            outgoing.end(body);
          } catch (refusal) {
            stop(refusal);
          }
        },
      );
      timer = setTimeout(() => fail(new Error("the request timed out")), deadline - startedAt);
      if (signal) whileOpen(outgoing, signal, () => stop(signal.reason));
      outgoing.on("error", fail).on("response", (response) => {
        statusCode = response.statusCode ?? 0;
        if (request.onWarning) response.headersDistinct.warning?.forEach((text) => request.onWarning?.(text));
        replyFrom(response, read).then(resolve, fail);
      });
    }).finally(() => {
      clearTimeout(timer);
      telemetry.apiRequest.publish({
        verb: method,
        endpoint,
        statusCode,
        durationMs: performance.now() - startedAt,
      });
    });
  }
}

function whileOpen(request: ClientRequest, signal: AbortSignal, onAbort: () => void): void {
  signal.addEventListener("abort", onAbort);
  request.once("close", () => signal.removeEventListener("abort", onAbort));
}

function pathOf({ path, query }: ApiRequest): string {
  if (!query) return path;
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value));
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}

function headersOf(
  { method, contentType, accept = "application/json" }: ApiRequest,
  body: string | undefined,
) {
  if (body === undefined) return { accept };
  return {
    accept,
    "content-type": contentType ?? (method === "PATCH" ? "application/merge-patch+json" : "application/json"),
    "content-length": Buffer.byteLength(body),
  };
}

async function replyFrom<T>(response: IncomingMessage, read: Reader<T>): Promise<Reply<T>> {
  const { statusCode = 0 } = response;
  if (statusCode >= 200 && statusCode < 300) return { value: await read(response) };
  const error = errorFromReply(statusCode, await readText(response));
  const seconds = Number(response.headers["retry-after"]);
  return { error, retryAfterMs: seconds >= 0 ? seconds * 1000 : Infinity };
}
