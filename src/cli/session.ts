import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Source } from "../control/follow.ts";
import type { ApiClient } from "../api-client/client.ts";
import { kubeconfigConnection } from "../api-client/kubeconfig.ts";
import { KubernetesStore } from "../api-client/store.ts";
import { dataFolder } from "../local/data-folder.ts";
import { systemClock } from "../support/clock.ts";
import { createLog, messageOf } from "../support/log.ts";
import type { ApiOptions } from "./options.ts";
import { tell } from "./terminal.ts";

export interface Session {
  store: KubernetesStore;
  client: ApiClient;
  namespace: string;
}

export async function connect(options: ApiOptions): Promise<Session> {
  const connection = await kubeconfigConnection(kubeconfigPath(options), options.context);
  const store = new KubernetesStore(connection);
  return { store, client: store.client, namespace: options.namespace ?? connection.namespace };
}

function kubeconfigPath({ kubeconfig, dataDir }: ApiOptions): string {
  if (kubeconfig !== undefined) return kubeconfig;
  if (dataDir === undefined && process.env.KUBECONFIG) return process.env.KUBECONFIG;
  const local = dataFolder(dataDir).kubeconfig;
  // This machine's context comes first and is the current one; `--context` still reaches the user's clusters.
  const paths = dataDir === undefined ? [local, join(homedir(), ".kube", "config")] : [local];
  if (paths.some(existsSync)) return paths.join(delimiter);
  throw new Error(
    `nothing to connect to: there is no ${paths.join(" and no ")}\n` +
      "Start this machine with `regatta up`, or name a cluster with --kubeconfig.",
  );
}

/** For `follow`, which then tells the user when it has lost the server. */
export function sourceFor({ store }: Session, signal: AbortSignal): Source {
  const log = createLog("warn", (_level, message, { error }) => tell(`${message} (${messageOf(error)})`));
  return { store, clock: systemClock, log, signal };
}
