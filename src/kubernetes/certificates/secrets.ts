import type { Context } from "../../control/context.ts";
import { Watched } from "../../control/watched.ts";
import type { Secret } from "../../resources/core.ts";
import { Secrets, typeOf } from "../../resources/kinds.ts";
import type { Ref, StringMap } from "../../resources/meta.ts";
import type { KeyPair } from "../../support/certificates.ts";
import { mapValues, own } from "../../support/json.ts";

export const SecretName = {
  internalAuthority: "regatta-internal-ca",
  /** For admission, the allocation API and calls between allocators. */
  internal: "regatta-internal-tls",
  allocatorAuthority: "regatta-allocator-ca",
  allocator: "allocator-tls",
  allocatorRoots: "allocator-tls-ca",
  clientRoots: "allocator-client-ca",
  client: "allocator-client.default",
} as const;

export const API_SERVICE = "agones-controller-service";
export const apiHost = (namespace: string) => `${API_SERVICE}.${namespace}.svc`;

/** One Secret, as text. */
export class WatchedSecret extends Watched<Secret> {
  constructor(context: Context, ref: Ref) {
    super(context, Secrets, ref);
  }

  get texts(): StringMap {
    return mapValues(this.current?.data ?? {}, (base64) => Buffer.from(base64, "base64").toString());
  }

  pair(certKey = "tls.crt", keyKey = "tls.key"): KeyPair | undefined {
    const [cert, key] = [own(this.texts, certKey), own(this.texts, keyKey)];
    return cert && key ? { cert, key } : undefined;
  }

  /** Sets these keys and keeps the others. It loses to any write that this process has not seen. */
  async put(texts: StringMap): Promise<void> {
    const known = this.current;
    const data = mapValues(texts, (text) => Buffer.from(text).toString("base64"));
    if (Object.entries(data).every(([key, value]) => known?.data?.[key] === value)) return;
    if (known) await this.update({ ...known, data: { ...known.data, ...data } });
    else {
      const metadata = { ...this.ref, labels: { "app.kubernetes.io/managed-by": "regatta" } };
      await this.create({
        ...typeOf(Secrets),
        metadata,
        type: "tls.key" in texts ? "kubernetes.io/tls" : "Opaque",
        data,
      });
    }
  }
}

export const pairTexts = ({ cert, key }: KeyPair) => ({ "tls.crt": cert, "tls.key": key });
