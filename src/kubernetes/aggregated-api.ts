// `allocation.agones.dev`, which the API server passes on to us once it has authorised the caller.
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import type { TLSSocket } from "node:tls";
import type { Allocate } from "../allocation/allocate.ts";
import { answerAllocation } from "../allocation/fronts/api.ts";
import { LastLogs } from "../postmortems/last-logs.ts";
import { ApiError } from "../resources/api-error.ts";
import { Allocations, groupOf } from "../resources/kinds.ts";
import type { Ref } from "../resources/meta.ts";
import { BODY_BYTES_MAX, parseBody } from "../resources/request-body.ts";
import type { Settings } from "../resources/settings.ts";
import { asApiError, encodeReply, isDryRun } from "../rpc/api-conventions.ts";
import { readBytes } from "../rpc/body.ts";
import { type Call, CancellableCall } from "../rpc/call.ts";
import { own } from "../support/json.ts";
import { VERSION } from "../support/version.ts";

export interface AggregatedApiOptions {
  allocate: Allocate;
  settings: Settings;
  /** The common names that the API server's front proxy may have. Empty allows any that its authority signed. */
  allowedNames: () => string[];
  /** Gets the front proxy's headers, and must check the caller's rights. */
  lastLog: (ref: Required<Ref>, headers: NodeJS.Dict<string[]>) => Promise<object>;
}

const { apiVersion, kind, plural, shortNames } = Allocations;
const COLLECTION = new RegExp(`^/apis/${apiVersion}/namespaces/([a-z0-9-]+)/${plural}$`);
const LAST_LOG = new RegExp(`^/apis/${apiVersion}/namespaces/([a-z0-9-]+)/${LastLogs.plural}/([a-z0-9-]+)$`);
const version = { groupVersion: apiVersion, version: "v1" };
const group = { name: groupOf(Allocations), versions: [version], preferredVersion: version };
const info = { title: "Regatta", version: VERSION };

const DOCUMENTS: Readonly<Record<string, object>> = {
  "/apis": { apiVersion: "v1", kind: "APIGroupList", groups: [group] },
  [`/apis/${group.name}`]: { apiVersion: "v1", kind: "APIGroup", ...group },
  [`/apis/${apiVersion}`]: {
    apiVersion: "v1",
    kind: "APIResourceList",
    groupVersion: apiVersion,
    resources: [
      {
        name: plural,
        singularName: kind.toLowerCase(),
        namespaced: true,
        kind,
        verbs: ["create"],
        shortNames,
      },
    ],
  },
  "/openapi/v2": { swagger: "2.0", info, paths: {} },
  "/openapi/v3": { paths: {} },
};

export function aggregatedApi({ allocate, settings, allowedNames, lastLog }: AggregatedApiOptions) {
  const proxyNames = new WeakMap<object, string | undefined>();

  /** The proxy's word that the caller was authorised is all that stands between the network and allocation. */
  function requireFrontProxy({ socket, stream }: Http2ServerRequest): void {
    const connection = (stream as typeof stream | undefined)?.session ?? socket;
    if (!proxyNames.has(connection)) {
      const tls = socket as TLSSocket;
      proxyNames.set(connection, tls.authorized ? String(tls.getPeerCertificate().subject.CN) : undefined);
    }
    const [name, allowed] = [proxyNames.get(connection), allowedNames()];
    if (name === undefined || (allowed.length > 0 && !allowed.includes(name))) {
      throw new ApiError(401, "Unauthorized", "only the Kubernetes API server may call this port");
    }
  }

  async function answer(request: Http2ServerRequest, call: Call): Promise<[number, object]> {
    requireFrontProxy(request);
    const [path = "", query] = request.url.split("?");
    const document = own(DOCUMENTS, path);
    if (document) return [200, document];
    const [, logNamespace, name] = LAST_LOG.exec(path) ?? [];
    if (logNamespace && name && request.method === "GET")
      return [200, await lastLog({ namespace: logNamespace, name }, distinctHeaders(request))];
    const namespace = COLLECTION.exec(path)?.[1];
    if (!namespace) throw new ApiError(404, "NotFound", "the server could not find the requested resource");
    if (request.method !== "POST")
      throw new ApiError(405, "MethodNotAllowed", `${plural} can only be created`);
    const body = parseBody(await readBytes(request, BODY_BYTES_MAX), request.headers["content-type"]);
    const dryRun = isDryRun(new URLSearchParams(query));
    return [201, await answerAllocation({ allocate, settings, namespace, body, dryRun }, call)];
  }

  return (request: Http2ServerRequest, response: Http2ServerResponse): void => {
    const call = new CancellableCall();
    response.once("close", () => response.headersSent || call.cancel());
    void answer(request, call)
      .catch((error): [number, object] => [asApiError(error).code, asApiError(error).toStatus()])
      .then(([code, value]) => {
        if (call.isCancelled) return;
        const { type, text } = encodeReply(request.headers.accept, value);
        response.writeHead(code, { "content-type": type }).end(text);
      });
  };
}

/** Node joins a repeated header with commas, which a group's own name may hold. */
function distinctHeaders({ rawHeaders }: Http2ServerRequest): NodeJS.Dict<string[]> {
  const headers = new Map<string, string[]>();
  for (let i = 0; i < rawHeaders.length; i += 2) {
    const name = rawHeaders[i]?.toLowerCase() ?? "";
    headers.set(name, [...(headers.get(name) ?? []), rawHeaders[i + 1] ?? ""]);
  }
  return Object.fromEntries(headers);
}
