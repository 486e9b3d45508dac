// A link logs one browser tab in, once. The tab then sends a token in a header: a cookie would also go to every
// other server on localhost, and along with other pages' requests.
import { createHash, randomBytes } from "node:crypto";

const newSecret = () => randomBytes(32).toString("base64url");
const digest = (secret: string) => createHash("sha256").update(secret).digest("hex");

/** A link may be left in a terminal's history or a service's log. */
export const CODE_LIFETIME_MS = 15 * 60_000;

export class Login {
  readonly code = newSecret();
  #tokenDigest: string | undefined;
  readonly #expiresAt = Date.now() + CODE_LIFETIME_MS;

  /** Undefined for a wrong code, and for the right one once it is used or old. */
  redeem(code: string): string | undefined {
    if (this.#tokenDigest || Date.now() > this.#expiresAt || digest(code) !== digest(this.code))
      return undefined;
    const token = newSecret();
    this.#tokenDigest = digest(token);
    return token;
  }

  admits(token: string): boolean {
    return digest(token) === this.#tokenDigest;
  }
}
