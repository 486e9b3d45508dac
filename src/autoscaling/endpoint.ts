// Calls an address that a policy names. Node's `fetch` cannot be given roots to trust, hence node:http.
import { type IncomingMessage, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import type { Endpoint } from "../resources/autoscaler.ts";
import { readBytes } from "../rpc/body.ts";
import { messageOf } from "../support/log.ts";
import type { Surroundings } from "./decision.ts";

export const CALL_TIMEOUT_MS = 15_000;
const REDIRECTS_MAX = 10;
const DEFAULT_SERVICE_PORT = 8000;
/** The other redirects turn a POST into a GET. */
const REPEATING_REDIRECTS = new Set([307, 308]);
const REDIRECTS = new Set([301, 302, 303, ...REPEATING_REDIRECTS]);

export interface Call {
  /** Makes the call a POST. */
  json?: string;
  replyBytesMax: number;
}

interface Transport {
  ca: Buffer | undefined;
  signal: AbortSignal;
}

export function urlOf({ url, service, caBundle }: Endpoint): URL {
  if (!service) return new URL(url ?? "");
  const { name, namespace, port = DEFAULT_SERVICE_PORT, path = "" } = service;
  const address = new URL(`${caBundle ? "https" : "http"}://${name}.${namespace || "default"}.svc:${port}`);
  address.pathname = path;
  return address;
}

/** The body of a 200 reply. Anything else is an error that names the address, less any password or query. */
export async function callEndpoint(
  endpoint: Endpoint,
  { json, replyBytesMax }: Call,
  { clock, signal }: Pick<Surroundings, "clock" | "signal">,
): Promise<Buffer> {
  signal.throwIfAborted();
  const url = urlOf(endpoint);
  const call = new AbortController();
  const abandon = () => call.abort(signal.reason);
  signal.addEventListener("abort", abandon);
  const cancelTimeout = clock.after(CALL_TIMEOUT_MS, () =>
    call.abort(`no reply within ${CALL_TIMEOUT_MS / 1000} s`),
  );
  try {
    const ca = endpoint.caBundle ? Buffer.from(endpoint.caBundle, "base64") : undefined;
    const reply = await followRedirects(url, json, { ca, signal: call.signal });
    if (reply.statusCode !== 200) throw new Error(`status ${reply.statusCode}`);
    return await readBytes(reply, replyBytesMax);
  } catch (error) {
    throw new Error(`${url.origin}${url.pathname}: ${describe(call.signal.reason ?? error)}`, {
      cause: error,
    });
  } finally {
    cancelTimeout();
    signal.removeEventListener("abort", abandon);
    call.abort();
  }
}

async function followRedirects(
  url: URL,
  json: string | undefined,
  transport: Transport,
): Promise<IncomingMessage> {
  for (let redirects = 0; redirects <= REDIRECTS_MAX; redirects++) {
    const reply = await send(url, json, transport);
    const { statusCode = 0, headers } = reply;
    if (!REDIRECTS.has(statusCode) || !headers.location) return reply;
    reply.destroy();
    const next = new URL(headers.location, url);
    if (url.protocol === "https:" && next.protocol !== "https:")
      throw new Error("redirected away from HTTPS");
    if (!REPEATING_REDIRECTS.has(statusCode)) json = undefined;
    url = next;
  }
  throw new Error(`more than ${REDIRECTS_MAX} redirects`);
}

function send(url: URL, json: string | undefined, transport: Transport): Promise<IncomingMessage> {
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  const post = json === undefined ? {} : { method: "POST", headers: { "content-type": "application/json" } };
  return new Promise((resolve, reject) => {
    request(url, { ...post, ...transport, agent: false }, resolve)
      .on("error", reject)
      .end(json);
  });
}

/** When a name has several addresses and all fail, the error itself has no message. */
function describe(error: unknown): string {
  return error instanceof AggregateError ? error.errors.map(messageOf).join(", ") : messageOf(error);
}
