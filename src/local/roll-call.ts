import { existsSync, rmSync } from "node:fs";
import type { Store } from "../control/store.ts";
import type { Pod } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers, Pods } from "../resources/kinds.ts";
import { controllerOf } from "../resources/meta.ts";
import { ended, isBeforeReady, isInUse, isLive, withStatus } from "../resources/states.ts";
import { timestamp } from "../support/clock.ts";
import { own } from "../support/json.ts";
import type { DataFolder } from "./data-folder.ts";
import { PodFiles } from "./host/pod-record.ts";
import { isContainerRunning } from "./host/process-runner.ts";

/** Ample for the host to find the new control plane, and store what its games have asked for. */
const HOLD_MS = 15_000;

/** The servers that the store has as Ready or in use, by whether their game still runs. */
export async function rollCall(store: Store, folder: DataFolder) {
  const [servers, pods] = await Promise.all([store.list(GameServers), store.list(Pods)]);
  const podOf = new Map(pods.items.map((pod) => [controllerOf(pod)?.uid, pod]));
  const found = { running: [] as GameServer[], lost: [] as GameServer[] };
  for (const server of servers.items) {
    const pod = podOf.get(server.metadata.uid);
    if (pod && isLive(server) && !isBeforeReady(server))
      found[isRunning(server, pod, folder) ? "running" : "lost"].push(server);
  }
  return { ...found, podOf };
}

function isRunning({ spec }: GameServer, pod: Pod, folder: DataFolder): boolean {
  const run = own(new PodFiles(folder, pod.metadata.uid).read()?.histories, spec.container ?? "")?.latest;
  return run?.containerId !== undefined && !run.exit && isContainerRunning(run.containerId);
}

/** While no control plane ran, games may have ended or taken their own server. None of those may be handed out. */
export async function catchUpWithGames(store: Store, folder: DataFolder): Promise<void> {
  const details = "the game ended while Regatta was not running";
  const { running, lost, podOf } = await rollCall(store, folder);
  const reservedUntil = timestamp(Date.now() + HOLD_MS);
  await Promise.all([
    ...lost.map((server) => store.update(GameServers, ended(server, "Unhealthy", "PodLost", details))),
    ...running.map(async (server) => {
      const { holdPath } = new PodFiles(folder, podOf.get(server.metadata.uid)?.metadata.uid ?? "");
      if (!existsSync(holdPath)) return;
      if (!isInUse(server))
        await store.update(GameServers, withStatus(server, { state: "Reserved", reservedUntil }));
      rmSync(holdPath);
    }),
  ]);
}
