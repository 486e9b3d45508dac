// The SDK has no credentials, and any web page can send requests to loopback. Browsers mark what they send.
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { Code, RpcError } from "../rpc/status.ts";

const LOOPBACK_ORIGIN = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?\/?$/i;

export interface Door {
  port: number | undefined;
  /** Whether games may reach this listener by a name other than `localhost`. */
  isPublic: boolean;
}

/** Throws if the request may come from a web page. */
export function refuseWebPages(headers: IncomingHttpHeaders, { port, isPublic }: Door): void {
  const { origin, host = "localhost", upgrade, "sec-fetch-site": site = "none" } = headers;
  const hostName = host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/, "$1");
  // A page can point its own name at loopback, and is then of the same origin as we are.
  const isRebound = !isPublic && hostName.toLowerCase() !== "localhost" && !isIP(hostName);
  const isForeign = origin !== undefined && !(upgrade && namesUs(origin, port));
  if (isRebound || isForeign || site !== "none") {
    throw new RpcError(Code.PermissionDenied, "the SDK server answers games on localhost, and no web page");
  }
}

/** WebSocket libraries, Unreal's included, give the address that they dial as their origin. */
function namesUs(origin: string, port: number | undefined): boolean {
  const match = LOOPBACK_ORIGIN.exec(origin);
  return match !== null && (match[1] === undefined || Number(match[1]) === port);
}
