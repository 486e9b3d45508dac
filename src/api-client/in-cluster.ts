import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Connection } from "./connection.ts";

const SERVICE_ACCOUNT_DIR = "/var/run/secrets/kubernetes.io/serviceaccount";

/** The API server of the cluster that this Pod runs in, as the Pod's service account. */
export function inClusterConnection(env = process.env, accountDir = SERVICE_ACCOUNT_DIR): Connection {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port) {
    throw new Error(
      "not in a Kubernetes Pod: KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not set",
    );
  }
  // These are small files in memory, and an asynchronous read would start a thread pool in every sidecar.
  const read = (name: string) => readFileSync(join(accountDir, name), "utf8").trim();
  return {
    server: new URL(`https://${host.includes(":") ? `[${host}]` : host}:${port}`),
    namespace: read("namespace"),
    credentials: async () => ({
      tls: { ca: read("ca.crt") },
      headers: { authorization: `Bearer ${read("token")}` },
    }),
  };
}
