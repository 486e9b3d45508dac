// Keeps a listener's certificates current.
import { createSecureContext, type SecureContextOptions } from "node:tls";
import type { Context } from "../../control/context.ts";
import type { Mirror } from "../../control/mirror.ts";
import type { KubeObject } from "../../resources/meta.ts";
import type { KeyPair } from "../../support/certificates.ts";
import { sameJson } from "../../support/json.ts";
import type { Config } from "../config.ts";
import { SecretName, WatchedSecret } from "./secrets.ts";

export interface TlsSource {
  inputs: Pick<Mirror<KubeObject>, "subscribe">[];
  /** Undefined while something is missing. */
  read(): SecureContextOptions | undefined;
}

interface Secured {
  setSecureContext(options: SecureContextOptions): void;
}

/** Opens a listener once there is material for it. Material that cannot be used leaves the last in place. */
export function withLiveTls<T extends Secured>(
  { log }: Context,
  source: TlsSource,
  open: (tls: SecureContextOptions) => T,
): Promise<T> {
  let listener: T | undefined;
  let inUse: SecureContextOptions | undefined;
  return new Promise((resolve) => {
    const refresh = () => {
      try {
        const tls = source.read();
        if (!tls || sameJson(tls, inUse)) return;
        createSecureContext(tls);
        if (listener) listener.setSecureContext(tls);
        else resolve((listener = open(tls)));
        inUse = tls;
      } catch (error) {
        log.error("a changed certificate cannot be used", { error });
      }
    };
    for (const input of source.inputs) input.subscribe(refresh);
  });
}

/** Agones' values may map a Secret's own keys onto these two names. */
export function ownApiCertificate(secret: WatchedSecret, { ownApiSecret }: Config): KeyPair | undefined {
  const keyFor = (path: string) => ownApiSecret?.items?.find((item) => item.path === path)?.key ?? path;
  return secret.pair(keyFor("server.crt"), keyFor("server.key")) ?? secret.pair();
}

/** What the API server is shown when it calls us. */
export function apiCertificate(context: Context, config: Config, namespace: string): TlsSource {
  const secret = new WatchedSecret(context, {
    namespace,
    name: config.ownApiSecret?.name ?? SecretName.internal,
  });
  return {
    inputs: [secret],
    read: () => (config.ownApiSecret ? ownApiCertificate(secret, config) : secret.pair()),
  };
}

/** What matchmakers are shown, and what their own certificates are held against. */
export function allocatorCertificate(context: Context, { allocator }: Config, namespace: string): TlsSource {
  const [server, clients] = [SecretName.allocator, SecretName.clientRoots].map(
    (name) => new WatchedSecret(context, { namespace, name }),
  );
  return {
    inputs: [server, clients].filter((secret) => secret !== undefined),
    read() {
      const pair = server?.pair();
      if (!pair || allocator.security === "tls") return pair;
      const stored = Object.entries(clients?.texts ?? {}).filter(([key]) => /\.(crt|pem)$/.test(key));
      // An empty list trusts nobody, where no list at all would trust the system's roots.
      return {
        ...pair,
        ca: [...stored.map(([, text]) => text), ...allocator.clientCAs],
        allowPartialTrustChain: true,
      };
    },
  };
}
