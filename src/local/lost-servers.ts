import type { Store } from "../control/store.ts";
import type { Pod } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers, Pods } from "../resources/kinds.ts";
import { controllerOf } from "../resources/meta.ts";
import { ended, isBeforeReady, isLive } from "../resources/states.ts";
import { own } from "../support/json.ts";
import type { DataFolder } from "./data-folder.ts";
import { PodFiles } from "./host/pod-record.ts";
import { isContainerRunning } from "./host/process-runner.ts";

/** The servers that the store has as Ready or in use, by whether their game still runs. */
export async function rollCall(
  store: Store,
  folder: DataFolder,
): Promise<Record<"running" | "lost", GameServer[]>> {
  const [servers, pods] = await Promise.all([store.list(GameServers), store.list(Pods)]);
  const podOf = new Map(pods.items.map((pod) => [controllerOf(pod)?.uid, pod]));
  const found = { running: [] as GameServer[], lost: [] as GameServer[] };
  for (const server of servers.items) {
    const pod = podOf.get(server.metadata.uid);
    if (pod && isLive(server) && !isBeforeReady(server))
      found[isRunning(server, pod, folder) ? "running" : "lost"].push(server);
  }
  return found;
}

function isRunning({ spec }: GameServer, pod: Pod, folder: DataFolder): boolean {
  const run = own(new PodFiles(folder, pod.metadata.uid).read()?.histories, spec.container ?? "")?.latest;
  return run?.containerId !== undefined && !run.exit && isContainerRunning(run.containerId);
}

/** Games may have ended while no control plane ran, and none of them may be handed out before the host says so. */
export async function endLostServers(store: Store, folder: DataFolder): Promise<void> {
  const details = "the game ended while Regatta was not running";
  const { lost } = await rollCall(store, folder);
  await Promise.all(
    lost.map((server) => store.update(GameServers, ended(server, "Unhealthy", "PodLost", details))),
  );
}
