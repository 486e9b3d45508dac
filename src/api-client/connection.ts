import type { SecureContextOptions } from "node:tls";

export interface Credentials {
  /** PEM text. Without `ca`, the system's roots are trusted. */
  tls: Pick<SecureContextOptions, "ca" | "cert" | "key">;
  headers: Readonly<Record<string, string>>;
}

/** Where an API server is, and how to be known to it. */
export interface Connection {
  server: URL;
  /** The name to expect in the server's certificate, if not the one in `server`. */
  serverName?: string;
  skipTlsVerify?: boolean;
  /** The kubeconfig context's namespace, or the Pod's own. */
  namespace: string;
  /** Reads them afresh. The client asks about once a minute, and whenever it is refused as unknown. */
  credentials(): Promise<Credentials>;
}
