// Serves matchmakers, the API server and the other replicas.
import { isIPv6 } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import type { Allocate } from "../../allocation/allocate.ts";
import { allocationService } from "../../allocation/fronts/service.ts";
import type { Context } from "../../control/context.ts";
import { startAllocation } from "../../plane/allocation.ts";
import { grpcHandler } from "../../rpc/grpc-server.ts";
import { unknownPath } from "../../rpc/rest.ts";
import { createSharedPort, managed, type SharedPort } from "../../rpc/shared-port.ts";
import { parseDuration } from "../../support/duration.ts";
import { apiHost, SecretName, WatchedSecret } from "../certificates/secrets.ts";
import { allocatorCertificate, withLiveTls } from "../certificates/serving.ts";
import type { Config } from "../config.ts";
import { Election } from "../election.ts";
import { forwarding } from "../forwarding.ts";
import { answerPeer, PeerLink } from "../peer-link.ts";
import { Standby } from "../standby.ts";
import { serveAggregatedApi } from "./api-server-ports.ts";
import { CLOSE_GRACE_MS, listenOn, Role, type RoleOptions } from "./role.ts";

const LEASE = "regatta-allocator-writer";
const LEASE_SECONDS = 10;
/** A game may tell its matchmaker that it is Ready before our watch has. */
const WATCH_LAG_MS = 50;
/** More would only wait inside the API server, where they are not served in order. */
const WRITES_IN_FLIGHT = 24;
const MUTUAL = { requestCert: true, rejectUnauthorized: true };
const noRest = () => Promise.reject(unknownPath());

export function startClusterAllocation(context: Context, { allocator }: Config): Promise<Allocate> {
  const remote = {
    callTimeoutMs: parseDuration(allocator.callTimeout) ?? 0,
    clusterTimeoutMs: parseDuration(allocator.clusterTimeout) ?? 0,
  };
  return startAllocation(context, { watchLagMs: WATCH_LAG_MS, writesInFlightMax: WRITES_IN_FLIGHT, remote });
}

export async function runAllocator(options: RoleOptions): Promise<void> {
  const { config, log, terminated } = options;
  const { httpPort, peerPort } = config.allocator;
  const role = new Role(options);
  const { namespace } = role;
  const context = role.newContext();
  await role.serveProbes(httpPort);

  const standby = new Standby((signal) => startClusterAllocation(role.newContext(signal), config));
  const internal = new WatchedSecret(context, { namespace, name: SecretName.internal });
  const peerTls = () => {
    const pair = internal.pair();
    return pair && { ...pair, ca: internal.texts["ca.crt"], servername: apiHost(namespace) };
  };
  const peers = await withLiveTls(context, { inputs: [internal], read: peerTls }, (secure) =>
    managed(createTlsServer({ ...secure, ...MUTUAL }, (socket) => answerPeer(socket, standby.allocate))),
  );
  await listenOn(peers.server, peerPort);

  const { POD_NAME = "", POD_IP = "" } = process.env;
  const identity = `${POD_NAME}@${isIPv6(POD_IP) ? `[${POD_IP}]` : POD_IP}:${peerPort}`;
  const lead = (term: AbortSignal) => standby.keepWarmUntil(term);
  const election = new Election(context, {
    lease: { namespace, name: LEASE },
    identity,
    leaseSeconds: LEASE_SECONDS,
    lead,
  });
  await election.synced;
  const allocate = forwarding({
    local: standby.allocate,
    writer: () => (election.holder === identity ? undefined : election.holder?.split("@")[1]),
    dial: (endpoint) => new PeerLink(endpoint, peerTls() ?? {}),
  });

  const stopping = new AbortController();
  const fronts = await Promise.all([
    serveAggregatedApi(context, config, role, allocate),
    ...serveMatchmakers(context, config, namespace, { allocate, stopping: stopping.signal }),
  ]);
  role.isReady = true;
  log.info("the allocator is serving");

  await terminated;
  stopping.abort();
  await Promise.all([election.resign(), role.drain()]);
  await Promise.all([peers, ...fronts].map((port) => port.close(CLOSE_GRACE_MS)));
}

function serveMatchmakers(
  context: Context,
  config: Config,
  namespace: string,
  given: { allocate: Allocate; stopping: AbortSignal },
) {
  const { listeners, security, unallocatedStatusCode } = config.allocator;
  const service = allocationService({ ...given, settings: context.settings, unallocatedStatusCode });
  const certificate =
    security === "none" || listeners.length === 0
      ? undefined
      : allocatorCertificate(context, config, namespace);
  return listeners.map(async ({ port, rest, grpc }): Promise<SharedPort> => {
    const handlers = { rest: rest ? service.rest : noRest, grpc: grpc ? service.grpc : grpcHandler([]) };
    const front = certificate
      ? await withLiveTls(context, certificate, (tls) =>
          createSharedPort({ ...handlers, tls: { ...tls, ...(security === "mutual" && MUTUAL) } }),
        )
      : createSharedPort(handlers);
    await listenOn(front.server, port);
    return front;
  });
}
