// What the package exports: a client of the allocator service, for matchmakers.
import { randomUUID } from "node:crypto";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { createSecureContext } from "node:tls";
import { Code } from "../rpc/status.ts";
import { backoffMs, sleep, systemClock } from "../support/clock.ts";
import { isRecord, stringifyJson } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import type { Allocated, AllocationRequest, AllocatorOptions, UnAllocated } from "./types.ts";
import { fromWire, type Reply, toWire } from "./wire.ts";

export type * from "./types.ts";

const ATTEMPTS = 6;
const TIMEOUT_MS = 10_000;
const RETRY_FIRST_MS = 200;
const RETRY_MAX_MS = 3000;
/** After any of these a server may have been allocated, or one may be on the next attempt. */
const WORTH_REPEATING = new Set<number>([
  Code.Unknown,
  Code.DeadlineExceeded,
  Code.Aborted,
  Code.Internal,
  Code.Unavailable,
]);
/** Asking again does not mend a certificate. */
const TLS_FAULT = /CERT|SSL|TLS|SIGNATURE/;

export class AllocationError extends Error {
  override readonly name = "AllocationError";

  constructor(
    message: string,
    /** A gRPC status code, or 422 for a request that is not valid. */
    readonly code: number,
    /** A server may have been allocated all the same. Repeating the request with this key finds it. */
    readonly idempotencyKey: string,
  ) {
    super(message);
  }
}

interface Failure {
  code: number;
  message: string;
}

/** Keeps its connections open, so make one and share it. They do not keep a process alive. */
export class AllocatorClient {
  readonly #url: URL;
  readonly #agent: http.Agent;
  readonly #options: AllocatorOptions;

  constructor(options: AllocatorOptions) {
    const { ca, cert, key, serverName } = options.tls ?? {};
    const pem = (given?: string | Uint8Array) => given && Buffer.from(given).toString();
    this.#options = options;
    this.#url = new URL(`${String(options.url).replace(/\/$/, "")}/gameserverallocation`);
    this.#agent =
      this.#url.protocol === "http:"
        ? new http.Agent({ keepAlive: true })
        : new https.Agent({
            keepAlive: true,
            secureContext: createSecureContext({ ca: pem(ca), cert: pem(cert), key: pem(key) }),
            ...(serverName && { servername: serverName }),
          });
  }

  /**
   * Takes at most one server, however often the request has to be sent: every attempt carries the same key.
   * Finding no server is a result. Anything else rejects with an `AllocationError`, or with `signal`'s reason.
   */
  async allocate(
    request: AllocationRequest,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<Allocated | UnAllocated> {
    const { attempts = ATTEMPTS, timeoutMs = TIMEOUT_MS } = this.#options;
    const {
      idempotencyKey = randomUUID(),
      namespace = this.#options.namespace ?? "default",
      waitMs = 0,
    } = request;
    const body = stringifyJson(toWire({ ...request, namespace, idempotencyKey }));

    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      const outcome = await this.#post(body, timeoutMs + waitMs, signal).catch(failureFrom);
      if ("state" in outcome) return outcome;
      signal?.throwIfAborted();
      const { code, message } = outcome;
      if (code === Code.ResourceExhausted) return { state: "UnAllocated", message };
      if (attempt >= attempts || !WORTH_REPEATING.has(code))
        throw new AllocationError(message, code, idempotencyKey);
      // Spread out, so that matchmakers that failed together do not return together.
      await sleep(
        systemClock,
        backoffMs(attempt, RETRY_FIRST_MS, RETRY_MAX_MS) * (0.5 + Math.random() / 2),
        signal,
      );
    }
  }

  async #post(body: string, timeoutMs: number, signal?: AbortSignal): Promise<Allocated | Failure> {
    const headers = { "content-type": "application/json" };
    const outgoing = http.request(this.#url, { method: "POST", agent: this.#agent, headers, signal });
    const cancel = systemClock.after(timeoutMs, () =>
      outgoing.destroy(new Error(`no answer in ${timeoutMs} ms`)),
    );
    try {
      const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
        outgoing.on("response", resolve).on("error", reject).end(body);
      });
      return outcomeOf(response.statusCode ?? 0, await text(response));
    } finally {
      cancel();
    }
  }
}

function outcomeOf(httpStatus: number, body: string): Allocated | Failure {
  const json = parseOrNothing(body);
  if (httpStatus === 200 && json) {
    // An allocator can be set to report "no server" as an empty success.
    return json.gameServerName
      ? fromWire(json as unknown as Reply)
      : { code: Code.ResourceExhausted, message: "no server matches" };
  }
  if (typeof json?.code === "number") return { code: json.code, message: String(json.message) };
  // Anything else is a proxy's.
  const isPassing = httpStatus >= 500 || httpStatus === 429;
  return {
    code: isPassing ? Code.Unavailable : Code.FailedPrecondition,
    message: `HTTP ${httpStatus}: ${body.slice(0, 200)}`,
  };
}

function parseOrNothing(body: string): Record<string, unknown> | undefined {
  try {
    const json: unknown = JSON.parse(body);
    return isRecord(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

function failureFrom(error: unknown): Failure {
  const { code = "" } = error as NodeJS.ErrnoException;
  return {
    code: TLS_FAULT.test(code) ? Code.Unauthenticated : Code.Unavailable,
    message: messageOf(error) || code,
  };
}
