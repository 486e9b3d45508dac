// Finding a cluster's allocator, by the names that Agones and Regatta share.
import type { SecureContextOptions } from "node:tls";
import type { Store } from "../src/control/store.ts";
import { defineKind, Secrets } from "../src/resources/kinds.ts";
import type { KubeObject } from "../src/resources/meta.ts";
import { NAMESPACE } from "./fleets.ts";

export const SYSTEM_NAMESPACE = "agones-system";

interface EndpointSlice extends KubeObject {
  ports: { port: number }[] | null;
  endpoints: { addresses: string[]; conditions: { ready?: boolean } }[] | null;
}

const EndpointSlices = defineKind<EndpointSlice>("discovery.k8s.io/v1", "EndpointSlice");

export type ClientTls = Pick<SecureContextOptions, "ca" | "cert" | "key">;

/** `host:port` of each replica that the allocator's Service sends calls to. */
export async function allocatorReplicas(store: Store): Promise<string[]> {
  const labelSelector = "kubernetes.io/service-name=agones-allocator";
  const { items } = await store.list(EndpointSlices, { namespace: SYSTEM_NAMESPACE, labelSelector });
  return items.flatMap(({ ports, endpoints }) =>
    (endpoints ?? [])
      .filter(({ conditions }) => conditions.ready)
      .map(({ addresses }) => `${addresses[0]}:${ports?.[0]?.port}`),
  );
}

export async function allocatorTls(store: Store): Promise<ClientTls> {
  const read = async (namespace: string, name: string, key: string) => {
    const { data } = await store.get(Secrets, { namespace, name });
    return Buffer.from(data?.[key] ?? "", "base64").toString();
  };
  return {
    ca: await read(SYSTEM_NAMESPACE, "allocator-tls-ca", "tls-ca.crt"),
    cert: await read(NAMESPACE, "allocator-client.default", "tls.crt"),
    key: await read(NAMESPACE, "allocator-client.default", "tls.key"),
  };
}
