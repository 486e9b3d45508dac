// The two ports that the API server calls: admission, and the GameServerAllocation API.
import { createSecureServer } from "node:http2";
import type { Allocate } from "../../allocation/allocate.ts";
import type { Context } from "../../control/context.ts";
import { Watched } from "../../control/watched.ts";
import { readLastLog } from "../../postmortems/last-logs.ts";
import { grpcHandler } from "../../rpc/grpc-server.ts";
import { createSharedPort, HTTP2_OPTIONS, managed, type SharedPort } from "../../rpc/shared-port.ts";
import { admissionHandler } from "../admission.ts";
import { aggregatedApi } from "../aggregated-api.ts";
import { apiCertificate, withLiveTls } from "../certificates/serving.ts";
import type { Config } from "../config.ts";
import { ConfigMaps } from "../kinds.ts";
import { detectPlatform } from "../platform.ts";
import { requirePodLogRights } from "../pod-logs.ts";
import { listenOn, type Role } from "./role.ts";

/** It first settles the platform in `context.settings`, whose rules admission applies. */
export async function serveAdmission(
  context: Context,
  config: Config,
  { namespace }: Role,
): Promise<SharedPort> {
  const { settings, store } = context;
  if (config.cloudProduct === "auto") settings.platform = await detectPlatform(store);
  const webhooks = await withLiveTls(context, apiCertificate(context, config, namespace), (tls) =>
    createSharedPort({ rest: admissionHandler(settings), grpc: grpcHandler([]), tls }),
  );
  await listenOn(webhooks.server, config.controller.webhookPort);
  return webhooks;
}

export async function serveAggregatedApi(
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
