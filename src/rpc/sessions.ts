import { type ClientHttp2Session, connect } from "node:http2";

/** PEM text. Without `ca`, the system's roots are trusted. */
export interface ClientTls {
  cert: string;
  key: string;
  ca?: string;
  /** The name to expect in the server's certificate, if not the endpoint's. */
  servername?: string;
}

const IDLE_MS = 60_000;
const CONNECT_TIMEOUT_MS = 3000;

/** One HTTP/2 connection for each endpoint and credential, made on first use and again after any fault. */
export class Sessions {
  readonly #open = new Map<string, { tls: ClientTls; session: ClientHttp2Session }[]>();

  constructor(signal: AbortSignal) {
    signal.addEventListener("abort", () =>
      this.#open.forEach((all) => all.forEach(({ session }) => session.close())),
    );
  }

  to(endpoint: string, tls: ClientTls): ClientHttp2Session {
    const usable = (this.#open.get(endpoint) ?? []).filter(
      ({ session }) => !session.closed && !session.destroyed,
    );
    const known = usable.find(
      ({ tls: { cert, key, ca } }) => cert === tls.cert && key === tls.key && ca === tls.ca,
    );
    if (known) return known.session;
    const session = connect(`https://${endpoint}`, tls);
    this.#open.set(endpoint, [...usable, { tls, session }]);
    const timer = setTimeout(
      () => session.destroy(new Error("the connection timed out")),
      CONNECT_TIMEOUT_MS,
    );
    session.once("remoteSettings", () => clearTimeout(timer));
    // Each call on it hears of a failure too.
    session.on("error", () => {}).setTimeout(IDLE_MS, () => session.close());
    session.on("close", () => {
      clearTimeout(timer);
      if (this.#open.get(endpoint)?.every((other) => other.session.destroyed)) this.#open.delete(endpoint);
    });
    return session;
  }
}
