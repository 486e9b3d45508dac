// The API starts processes, so nothing gets past here without a token.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { ApiError } from "../../resources/api-error.ts";
import { notAllowed } from "../../resources/refusals.ts";

const digest = (token: string) => createHash("sha256").update(token).digest();

/**
 * Gives a check that throws unless a request may go on. A browser adds cookies and client certificates to any
 * page's requests by itself, and a bearer token never, which is why only a token counts.
 */
export function guardWith(tokens: readonly string[]): (headers: IncomingHttpHeaders) => void {
  const known = tokens.map(digest);
  return ({ authorization = "", origin, host }) => {
    if (origin !== undefined && origin !== `https://${host}`) {
      throw notAllowed("requests from other sites' pages are refused");
    }
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    const given = token && digest(token);
    if (!given || !known.some((candidate) => timingSafeEqual(candidate, given))) {
      throw new ApiError(
        401,
        "Unauthorized",
        "Unauthorized: send the token from the data folder's kubeconfig",
      );
    }
  };
}
