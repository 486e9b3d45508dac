import type { Context } from "../../control/context.ts";
import type { AllocationStatus, GameServerAllocation } from "../../resources/allocation.ts";
import { AllocationPolicies } from "../../resources/kinds.ts";
import { matchesLabels } from "../../resources/labels.ts";
import type { Call } from "../../rpc/call.ts";
import { Code, RpcError } from "../../rpc/status.ts";
import type { Allocate } from "../allocate.ts";
import { callerLeft } from "../allocator.ts";
import { keyExpiry } from "../keys/expiry.ts";
import { idempotencyKeyOf, KeyRecord } from "../keys/key-record.ts";
import { oneAtATime } from "../keys/one-at-a-time.ts";
import { type Cluster, clusterOrder } from "./order.ts";
import { OutcomeUnknown, RemoteClusters, type RemoteLimits } from "./remote.ts";

export const DEFAULT_REMOTE_LIMITS: RemoteLimits = { callTimeoutMs: 10_000, clusterTimeoutMs: 30_000 };

/** The cluster that a request with an idempotency key was last sent to. */
type Route = KeyRecord<{ cluster: string }>;

/** Sends the requests that ask for it through the allocation policies of their namespace. */
export async function withMultiCluster(
  context: Context,
  local: Allocate,
  limits = DEFAULT_REMOTE_LIMITS,
): Promise<Allocate> {
  await context.synced(AllocationPolicies);
  const policiesIn = context.mirror(AllocationPolicies).index(({ metadata }) => metadata.namespace);
  const remote = new RemoteClusters(context, limits);
  const inTurn = oneAtATime();

  function clustersFor({ metadata: { namespace = "" }, spec }: GameServerAllocation): Cluster[] {
    const selector = spec.multiClusterSetting?.policySelector ?? {};
    const policies = [...policiesIn(namespace).values()].filter(({ metadata }) =>
      matchesLabels(selector, metadata.labels),
    );
    const clusters = clusterOrder(policies, context.random);
    if (clusters.length > 0) return clusters;
    const why = policies.length > 0 ? "has a weight above 0" : "matches the request";
    throw new RpcError(Code.Unknown, `no multi-cluster allocation policy in namespace ${namespace} ${why}`);
  }

  function ask(
    { connection }: Cluster,
    request: GameServerAllocation,
    call: Call,
  ): Promise<AllocationStatus> {
    if (connection.allocationEndpoints?.length) return remote.allocate(connection, request, call);
    return local(
      { ...request, metadata: { ...request.metadata, namespace: connection.namespace } },
      call,
    ).catch((error) => {
      const { code, message } = RpcError.from(error);
      throw code === Code.Unavailable ? new OutcomeUnknown(code, message) : error;
    });
  }

  async function tryInOrder(
    request: GameServerAllocation,
    call: Call,
    route?: Route,
  ): Promise<AllocationStatus> {
    const pinned = (await route?.read())?.cluster;
    if (route && pinned === undefined) context.shared(keyExpiry).requireRoom();
    const clusters = clustersFor(request).sort(
      (a, b) => Number(b.name === pinned) - Number(a.name === pinned),
    );
    let last: AllocationStatus | RpcError = callerLeft();
    for (const cluster of clusters) {
      if (call.isCancelled) throw callerLeft();
      if (cluster.name !== pinned) await route?.write({ cluster: cluster.name });
      last = await ask(cluster, request, call).catch((error) => RpcError.from(error));
      if (!(last instanceof RpcError)) {
        if (last.state === "Allocated") return last;
      } else if (last instanceof OutcomeUnknown || cluster.name === pinned) throw last;
    }
    if (last instanceof RpcError) throw last;
    return last;
  }

  return (request, call) => {
    if (!request.spec.multiClusterSetting?.enabled) return local(request, call);
    if (idempotencyKeyOf(request) === undefined) return tryInOrder(request, call);
    const route: Route = new KeyRecord(context, request, "route");
    return inTurn(route, () => tryInOrder(request, call, route));
  };
}
