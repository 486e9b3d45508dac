// A link logs one browser tab in, once. The tab then sends a token in a header: a cookie would also go to every
// other server on localhost, and along with other pages' requests.
import { createHash, randomBytes } from "node:crypto";

const newSecret = () => randomBytes(32).toString("base64url");
const digest = (secret: string) => createHash("sha256").update(secret).digest("hex");

export class Login {
  readonly code = newSecret();
  #tokenDigest: string | undefined;

  /** Undefined for a wrong code, and for the right one after its first use. */
  redeem(code: string): string | undefined {
    if (this.#tokenDigest || digest(code) !== digest(this.code)) return undefined;
    const token = newSecret();
    this.#tokenDigest = digest(token);
    return token;
  }

  admits(token: string): boolean {
    return digest(token) === this.#tokenDigest;
  }
}
