// Runs once, before Helm replaces Agones: it keeps matchmakers' certificates as they are, and waits for the bridge.
import { ignoreNotFound } from "../../resources/api-error.ts";
import { Secrets } from "../../resources/kinds.ts";
import { sleep } from "../../support/clock.ts";
import { SecretName } from "../certificates/secrets.ts";
import { untilServing } from "./readiness.ts";
import { Role, type RoleOptions } from "./role.ts";

/** A cluster may have no room for the bridge. The takeover then goes on, with a longer gap. */
const BRIDGE_WAIT_MS = 120_000;
const KEPT = { metadata: { annotations: { "helm.sh/resource-policy": "keep" } } };

export async function prepareTakeover(options: RoleOptions): Promise<void> {
  const { config, log } = options;
  const role = new Role(options);
  const { namespace } = role;
  const context = role.newContext();
  const { store, clock } = context;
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
  await Promise.race([
    untilServing(context, namespace, "regatta/role=bridge"),
    sleep(clock, BRIDGE_WAIT_MS).then(() => log.warn("the bridge is not ready; going on without it")),
  ]);
}
