import { setTimeout as pause } from "node:timers/promises";
import { removeFleet, serversOf } from "../../lab/fleets.ts";
import { GameServers } from "../../src/resources/kinds.ts";
import { SDK_KEY_PREFIX } from "../../src/resources/names.ts";
import { SDK } from "../../src/sdk/generated/sdk_pb.ts";
import { inFleet, type Reply, request } from "../fronts.ts";
import { elapsedMs, type Figure, figure, median, medianMs } from "../measure.ts";
import { pidsWithVariable, privateBytes } from "../processes.ts";
import { EMPTY_FRAME, type RelayGame, startRelayGames } from "../relay-game.ts";
import type { Scenario, Target } from "../target.ts";
import { audited } from "./pool.ts";

const FLEET = "relay";
const SAMPLES = 7;
/** Long enough that a sidecar takes each sample for a first call, and not for part of a burst. */
const SAMPLE_GAP_MS = 700;
const READS = 500;
const WAIT_MAX_MS = 30_000;
/** Several, so that the pages of their shared program do not count as private. */
const SIDECARS = 3;
const PING_INTERVAL_MS = 2000;

async function withGame(target: Target, play: (game: RelayGame) => Promise<Figure[]>): Promise<Figure[]> {
  const games = await startRelayGames(target.source, FLEET, 1, { disabled: true });
  await target.settle();
  const figures = await Promise.all(games.map((game) => play(game).finally(game.close)));
  await removeFleet(target.source, FLEET);
  return figures.flat();
}

async function sampled(sample: (index: number) => Promise<number>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < SAMPLES) samples.push(await pause(SAMPLE_GAP_MS, samples.length).then(sample));
  return median(samples);
}

async function until<T>(attempt: () => Promise<T | undefined | false>): Promise<T> {
  for (const deadline = Date.now() + WAIT_MAX_MS; Date.now() < deadline; await pause(1)) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error("an SDK call had no effect");
}

export const ready: Scenario<Target> = (target) =>
  withGame(target, async (game) => {
    const allocate = target.allocate(request([inFleet(FLEET)]));
    const allocated = () => until(() => allocate().then((reply): Reply | undefined => reply() && reply));
    const ms = await sampled(async () => {
      const startedAt = performance.now();
      await game.call(SDK.method.ready, {});
      const reply = await allocated();
      const sampleMs = performance.now() - startedAt;
      await audited(target, serversOf(FLEET), [reply]);
      return sampleMs;
    });
    return [figure("SDK Ready() until allocated, real server", ms, "ms")];
  });

export const sdkCalls: Scenario<Target> = (target) =>
  withGame(target, async (game) => {
    const read = () => game.call(SDK.method.getGameServer, {});
    const readMs = await medianMs(READS, read);
    const labelMs = await sampled((index) =>
      elapsedMs(async () => {
        const value = String(index);
        await game.call(SDK.method.setLabel, { key: "round", value });
        const labelSelector = `${SDK_KEY_PREFIX}round=${value}`;
        const scope = { ...serversOf(FLEET), labelSelector };
        await until(async () => (await target.source.store.list(GameServers, scope)).items[0]);
      }),
    );
    return [
      figure("SDK GetGameServer()", readMs, "ms"),
      figure("SDK SetLabel() until stored", labelMs, "ms"),
    ];
  });

/** It reads /proc, so the node must be this machine. */
export const sidecarMemory: Scenario<Target> = async ({ source }, { minutes }) => {
  const games = await startRelayGames(source, FLEET, SIDECARS, { initialDelaySeconds: 30 });
  const pings = games.map((game) => game.stream(SDK.method.health));
  const pinging = setInterval(() => pings.forEach((stream) => stream.write(EMPTY_FRAME)), PING_INTERVAL_MS);
  for (const game of games) {
    game.stream(SDK.method.watchGameServer).end(EMPTY_FRAME).resume();
    await game.call(SDK.method.ready, {});
  }
  await pause(minutes * 60_000);

  const bytes = games.flatMap(({ name }) => pidsWithVariable(`GAMESERVER_NAME=${name}`)).map(privateBytes);
  const { items } = await source.store.list(GameServers, serversOf(FLEET, "Ready"));
  if (items.length !== SIDECARS || bytes.length !== SIDECARS) {
    throw new Error(
      `of ${SIDECARS} servers, ${items.length} are Ready and ${bytes.length} have a sidecar here`,
    );
  }
  clearInterval(pinging);
  for (const game of games) game.close();
  await removeFleet(source, FLEET);
  return [figure(`Sidecar private memory after ${minutes} min`, median(bytes) / 1e6, "MB")];
};
