import type { Context } from "../control/context.ts";
import { hasBeenRestarted, LOG_LINES } from "../postmortems/last-logs.ts";
import { gameStatusIn } from "../gameservers/pod-health.ts";
import { ApiError } from "../resources/api-error.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Pods } from "../resources/kinds.ts";
import { keyOf } from "../resources/meta.ts";
import type { ApiClient } from "../api-client/client.ts";
import { readText } from "../api-client/replies.ts";
import { objectRoute } from "../api-client/routes.ts";

const EXTRA_PREFIX = "x-remote-extra-";
const READ_BYTES_MAX = 256 * 1024;
const READ_TIMEOUT_MS = 5000;

export function lastLogReader(client: ApiClient, context: Context) {
  return async (server: GameServer): Promise<string> => {
    const pod = context.mirror(Pods).get(keyOf(server.metadata));
    const previous = hasBeenRestarted(pod && gameStatusIn(pod, server));
    const query = {
      container: server.spec.container,
      previous,
      tailLines: LOG_LINES,
      limitBytes: READ_BYTES_MAX,
    };
    const signal = AbortSignal.timeout(READ_TIMEOUT_MS);
    return readText(
      await client.stream({ ...objectRoute(Pods, server.metadata, "log"), query, accept: "*/*", signal }),
    );
  };
}

/** `headers` come from the API server's front proxy, and say whom it is calling for. */
export async function requirePodLogRights(
  client: ApiClient,
  headers: NodeJS.Dict<string[]>,
  namespace: string,
): Promise<void> {
  const extra = Object.entries(headers)
    .filter(([name]) => name.startsWith(EXTRA_PREFIX))
    .map(([name, values]) => [decodeURIComponent(name.slice(EXTRA_PREFIX.length)), values]);
  const spec = {
    user: headers["x-remote-user"]?.[0],
    groups: headers["x-remote-group"],
    extra: Object.fromEntries(extra) as object,
    resourceAttributes: { namespace, verb: "get", resource: "pods", subresource: "log" },
  };
  const { status } = await client.request<{ status: { allowed: boolean } }>({
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/subjectaccessreviews",
    body: { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview", spec },
  });
  if (!status.allowed)
    throw new ApiError(
      403,
      "Forbidden",
      `only those who may read Pod logs in namespace ${namespace} see this`,
    );
}
