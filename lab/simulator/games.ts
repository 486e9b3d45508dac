// Plays the kubelet, the game and its sidecar for each game Pod on a simulated node.
import { Activity } from "../../src/control/activity.ts";
import type { Source } from "../../src/control/follow.ts";
import { Mirror } from "../../src/control/mirror.ts";
import { isConflict, isNotFound } from "../../src/resources/api-error.ts";
import type { Container, Pod } from "../../src/resources/core.ts";
import type { GameServer } from "../../src/resources/gameserver.ts";
import { GameServers, Pods } from "../../src/resources/kinds.ts";
import { isDeleting, keyOf } from "../../src/resources/meta.ts";
import { GAME_POD_ROLE, Label } from "../../src/resources/names.ts";
import { isBeforeReady } from "../../src/resources/states.ts";
import { sleep, timestamp } from "../../src/support/clock.ts";
import { isSimulated } from "./nodes.ts";
import { reportReady } from "./sidecar.ts";

/** A Pod annotation: how long its game takes to call `Ready()`, in milliseconds. */
export const START_MS = "lab.local/start-ms";
const START_MS_DEFAULT = 250;
const RETRY_MS = 20;
const OUTAGE_RETRY_MS = 500;

/** Resolves once it has caught up, and runs until the signal aborts. */
export async function simulateGames(source: Source): Promise<void> {
  const { store, clock, signal } = source;
  const mirrored = { ...source, activity: new Activity(clock) };
  const servers = new Mirror(mirrored, GameServers);
  const pods = new Mirror(mirrored, Pods, { scope: { labelSelector: `${Label.role}=${GAME_POD_ROLE}` } });
  let podsStarted = 0;

  async function persist(write: () => Promise<unknown>): Promise<void> {
    while (!signal.aborted) {
      try {
        await write();
        return;
      } catch (error) {
        if (isNotFound(error)) return;
        if (!isConflict(error)) source.log.warn("a simulated write failed; trying again", { error });
        await sleep(clock, isConflict(error) ? RETRY_MS : OUTAGE_RETRY_MS, signal);
      }
    }
  }

  async function start(pod: Pod): Promise<void> {
    const status = runningStatus(pod, podsStarted++, timestamp(clock.now()));
    if (pod.status?.phase !== "Running")
      await persist(() => store.patch(Pods, pod.metadata, { status }, "status"));
    const podIps = [pod.status?.podIP ?? status.podIP];
    await sleep(clock, Number(pod.metadata.annotations?.[START_MS] ?? START_MS_DEFAULT), signal);
    await persist(async () => {
      const server = servers.get(keyOf(pod.metadata)) ?? (await servers.fetch(pod.metadata));
      if (server && awaitsGame(server)) await reportReady(source, server, pod, podIps);
    });
  }

  const stop = (pod: Pod) => persist(() => store.delete(Pods, pod.metadata, { gracePeriodSeconds: 0 }));

  await Promise.all([servers.synced, pods.synced]);
  pods.subscribe((before, pod) => {
    if (!pod || !isSimulated(pod.spec.nodeName)) return;
    if (!isDeleting(pod)) {
      if (!before?.spec.nodeName) void start(pod);
    } else if (!before || !isDeleting(before)) void stop(pod);
  });
}

function awaitsGame(server: GameServer): boolean {
  return isBeforeReady(server) && server.status.state !== "RequestReady" && !isDeleting(server);
}

function runningStatus({ metadata, spec }: Pod, serial: number, startedAt: string) {
  const running = ({ name, image }: Container) => ({
    name,
    image,
    imageID: "",
    containerID: `simulated://${metadata.uid}/${name}`,
    ready: true,
    restartCount: 0,
    state: { running: { startedAt } },
  });
  const ip = `198.19.${(serial >> 8) & 255}.${serial & 255}`;
  return {
    phase: "Running",
    podIP: ip,
    podIPs: [{ ip }],
    conditions: ["PodScheduled", "Initialized", "Ready"].map((type) => ({ type, status: "True" })),
    containerStatuses: spec.containers.map(running),
    initContainerStatuses: spec.initContainers?.map(running),
  };
}
