// Runs once, before Helm replaces Agones, so that matchmakers' certificates stay as they are.
import { ignoreNotFound } from "../../resources/api-error.ts";
import { Secrets } from "../../resources/kinds.ts";
import { SecretName } from "../certificates/secrets.ts";
import { inClusterConnection } from "../client/in-cluster.ts";
import { KubernetesStore } from "../client/store.ts";
import type { RoleOptions } from "./role.ts";

const KEPT = { metadata: { annotations: { "helm.sh/resource-policy": "keep" } } };

export async function prepareTakeover({ config, log }: RoleOptions): Promise<void> {
  const connection = inClusterConnection();
  const store = new KubernetesStore(connection);
  const { namespace } = connection;
  const refs = [
    ...[SecretName.allocator, SecretName.allocatorRoots, SecretName.clientRoots].map((name) => ({
      namespace,
      name,
    })),
    ...config.gameNamespaces.map((each) => ({ namespace: each, name: SecretName.client })),
  ];
  for (const ref of refs) {
    if (await store.patch(Secrets, ref, KEPT).catch(ignoreNotFound)) log.info("keeping a Secret", ref);
  }
}
