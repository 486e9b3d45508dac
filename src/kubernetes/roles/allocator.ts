// Serves matchmakers, the API server and the other replicas.
import { createSecureServer } from "node:http2";
import { isIPv6 } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import type { Allocate } from "../../allocation/allocate.ts";
import { allocationService } from "../../allocation/fronts/service.ts";
import type { Context } from "../../control/context.ts";
import { Watched } from "../../control/watched.ts";
import { startAllocation } from "../../plane/allocation.ts";
import { readLastLog } from "../../postmortems/last-logs.ts";
import { grpcHandler } from "../../rpc/grpc-server.ts";
import { unknownPath } from "../../rpc/rest.ts";
import { createSharedPort, HTTP2_OPTIONS, managed, type SharedPort } from "../../rpc/shared-port.ts";
import { parseDuration } from "../../support/duration.ts";
import { aggregatedApi } from "../aggregated-api.ts";
import { apiHost, SecretName, WatchedSecret } from "../certificates/secrets.ts";
import { allocatorCertificate, apiCertificate, withLiveTls } from "../certificates/serving.ts";
import type { Config } from "../config.ts";
import { Election } from "../election.ts";
import { forwarding } from "../forwarding.ts";
import { ConfigMaps } from "../kinds.ts";
import { answerPeer, PeerLink } from "../peer-link.ts";
import { requirePodLogRights } from "../pod-logs.ts";
import { Standby } from "../standby.ts";
import { CLOSE_GRACE_MS, listenOn, Role, type RoleOptions } from "./role.ts";

const LEASE = "regatta-allocator-writer";
const LEASE_SECONDS = 10;
/** A game may tell its matchmaker that it is Ready before our watch has. */
const WATCH_LAG_MS = 50;
/** More would only wait inside the API server, where they are not served in order. */
const WRITES_IN_FLIGHT = 24;
const MUTUAL = { requestCert: true, rejectUnauthorized: true };
const noRest = () => Promise.reject(unknownPath());

export async function runAllocator(options: RoleOptions): Promise<void> {
  const { config, log, terminated } = options;
  const { httpPort, peerPort, callTimeout, clusterTimeout } = config.allocator;
  const role = new Role(options);
  const { namespace } = role;
  const context = role.newContext();
  await role.serveProbes(httpPort);

  const remote = {
    callTimeoutMs: parseDuration(callTimeout) ?? 0,
    clusterTimeoutMs: parseDuration(clusterTimeout) ?? 0,
  };
  const standby = new Standby((signal) =>
    startAllocation(role.newContext(signal, { writesInFlightMax: WRITES_IN_FLIGHT }), {
      watchLagMs: WATCH_LAG_MS,
      remote,
    }),
  );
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

async function serveAggregatedApi(
  context: Context,
  config: Config,
  { namespace, client }: Role,
  allocate: Allocate,
): Promise<SharedPort> {
  const certificate = apiCertificate(context, config, namespace);
  const proxy = new Watched(context, ConfigMaps, {
    namespace: "kube-system",
    name: "extension-apiserver-authentication",
  });
  await proxy.synced;
  const allowedNames = () =>
    (JSON.parse(proxy.current?.data?.["requestheader-allowed-names"] ?? "[]") as string[] | null) ?? [];
  const read = () => {
    const pair = certificate.read();
    return pair && { ...pair, ca: [proxy.current?.data?.["requestheader-client-ca-file"] ?? []].flat() };
  };
  const handler = aggregatedApi({
    allocate,
    settings: context.settings,
    allowedNames,
    async lastLog(ref, headers) {
      await requirePodLogRights(client, headers, ref.namespace);
      return readLastLog(context.store, namespace, ref);
    },
  });
  const api = await withLiveTls(context, { inputs: [...certificate.inputs, proxy], read }, (tls) =>
    managed(
      createSecureServer(
        { ...tls, ...HTTP2_OPTIONS, requestCert: true, rejectUnauthorized: false, allowHTTP1: true },
        handler,
      ),
    ),
  );
  await listenOn(api.server, config.allocator.apiPort);
  return api;
}
