// Every replica serves admission and keeps the certificates. The one that leads also runs the controllers.
import type { Context } from "../../control/context.ts";
import { Mirror } from "../../control/mirror.ts";
import { startControllers } from "../../plane/controllers.ts";
import { Pods } from "../../resources/kinds.ts";
import { Label } from "../../resources/names.ts";
import { keepCertificates } from "../certificates/keeper.ts";
import { Election } from "../election.ts";
import { lastLogReader } from "../pod-logs.ts";
import { serveAdmission } from "./api-server-ports.ts";
import { CLOSE_GRACE_MS, Role, type RoleOptions } from "./role.ts";

const LEASE = "agones-controller-lock";
const LEASE_SECONDS = 15;
/** Few enough that a scale-up leaves the API server room for allocations. */
const WRITES_IN_FLIGHT = 16;

export async function runController(options: RoleOptions): Promise<void> {
  const { config, settings, log, terminated } = options;
  const role = new Role(options);
  const { namespace } = role;
  const context = role.newContext();
  await role.serveProbes(config.controller.httpPort);

  keepCertificates(context, config, namespace);
  const webhooks = await serveAdmission(context, config, role);
  const election: Election = new Election(context, {
    lease: { namespace, name: LEASE },
    identity: process.env.POD_NAME ?? "",
    leaseSeconds: LEASE_SECONDS,
    isEligible: await agonesIsGone(context, namespace),
    lead(term) {
      const mayWrite = () => !term.aborted && election.isLeading;
      const leading = role.newContext(term, { mayWrite, writesInFlightMax: WRITES_IN_FLIGHT });
      const logs = { home: namespace, read: lastLogReader(role.client, leading) };
      void Promise.all([startControllers(leading, { logs }), role.metrics.observe(leading)]);
    },
  });
  role.isReady = true;
  log.info("the controller is serving", { platform: settings.platform });

  await terminated;
  await Promise.all([election.resign(), role.drain()]);
  await webhooks.close(CLOSE_GRACE_MS);
}

/** An Agones controller with one replica takes no Lease, so its Pod has to be looked for. */
async function agonesIsGone(context: Context, namespace: string): Promise<() => boolean> {
  const labelSelector = `${Label.role}=controller,app.kubernetes.io/name!=regatta`;
  const fieldSelector = "status.phase!=Succeeded,status.phase!=Failed";
  const pods = new Mirror(context, Pods, { scope: { namespace, labelSelector, fieldSelector } });
  await pods.synced;
  if (pods.size > 0) context.log.info("waiting for Agones' controller to stop");
  return () => pods.size === 0;
}
