// In a takeover, Helm turns the API server away from Agones before any Pod of ours has started. The bridge is
// started beforehand, answers in between, and then removes itself.
import type { Store } from "../../control/store.ts";
import { defineKind } from "../../resources/kinds.ts";
import { controlledBy } from "../../resources/meta.ts";
import { Label } from "../../resources/names.ts";
import { keepInternalCertificates } from "../certificates/keeper.ts";
import { Deployments } from "../kinds.ts";
import { startClusterAllocation } from "./allocator.ts";
import { serveAdmission, serveAggregatedApi } from "./api-server-ports.ts";
import { untilServing } from "./readiness.ts";
import { CLOSE_GRACE_MS, Role, type RoleOptions } from "./role.ts";

/** Of each of its objects. */
const NAME = "regatta-takeover";
const RBAC = "rbac.authorization.k8s.io/v1";
const ClusterRoles = defineKind(RBAC, "ClusterRole", { namespaced: false });
const PARTS = [
  Deployments,
  defineKind("v1", "ServiceAccount"),
  defineKind(RBAC, "Role"),
  defineKind(RBAC, "RoleBinding"),
  defineKind(RBAC, "ClusterRoleBinding", { namespaced: false }),
];

export async function runBridge(options: RoleOptions): Promise<void> {
  const { config, log, terminated } = options;
  const role = new Role(options);
  const { namespace } = role;
  const context = role.newContext();
  await role.serveProbes(config.controller.httpPort);
  const remove = await tieTogether(context.store, namespace);

  keepInternalCertificates(context, config, namespace);
  const allocate = await startClusterAllocation(context, config);
  const ports = await Promise.all([
    serveAdmission(context, config, role),
    serveAggregatedApi(context, config, role, allocate),
  ]);
  role.isReady = true;
  log.info("the bridge is serving");

  const successors = [`${Label.role}=controller`, `multicluster.${Label.role}=allocator`];
  let isRelieved = false;
  void Promise.all(successors.map((selector) => untilServing(context, namespace, selector))).then(() => {
    isRelieved = true;
    // A Pod that is told to stop leaves its Service at once, and one that is only unready after several probes.
    return context.store.patch(Deployments, { namespace, name: NAME }, { spec: { replicas: 0 } });
  });

  await terminated;
  await role.drain();
  await Promise.all(ports.map((port) => port.close(CLOSE_GRACE_MS)));
  if (isRelieved) await remove();
}

/** The first of its objects to go takes its rights along, so one is made the owner of the rest. */
async function tieTogether(store: Store, namespace: string): Promise<() => Promise<void>> {
  const owner = await store.get(ClusterRoles, { name: NAME });
  const ownerReferences = [{ ...controlledBy(owner), controller: false, blockOwnerDeletion: false }];
  for (const kind of PARTS)
    await store.patch(kind, { namespace, name: NAME }, { metadata: { ownerReferences } });
  return () => store.delete(ClusterRoles, { name: NAME });
}
