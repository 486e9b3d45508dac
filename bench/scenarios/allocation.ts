import { setTimeout as pause } from "node:timers/promises";
import { fleet, removeFleet, serversOf, simulatedSpec, startFleet } from "../../lab/fleets.ts";
import { GameServers } from "../../src/resources/kinds.ts";
import { apiFront, type Front, inFleet, type Reply, request } from "../fronts.ts";
import { drive, elapsedMs, type Figure, figure, median, percentile, perSecond, times } from "../measure.ts";
import type { Scenario, Served, Size, Target } from "../target.ts";
import { audited, fillPool, FROM_POOL, POOL, readyPool } from "./pool.ts";

const SEATS_PER_SERVER = 50;
const TAIL_INTERVAL_MS = 200;

export const loneCount = ({ servers }: Size) => Math.ceil(servers / 5);
export const burstCount = ({ servers }: Size) => Math.ceil(servers * 0.8);

async function allocateFromPool(target: Target, front: Front, size: Size, count: number, clients: number) {
  await readyPool(target, size.servers);
  const call = front(FROM_POOL);
  const load = await drive(
    times(count, () => call),
    clients,
  );
  return { ...load, failures: await audited(target, serversOf(POOL), load.results) };
}

async function loneThrough(label: string, target: Target, front: Front, size: Size): Promise<Figure[]> {
  const { latenciesMs, failures } = await allocateFromPool(target, front, size, loneCount(size), 1);
  if (failures > 0) throw new Error(`${label}: ${failures} requests failed with nobody else asking`);
  return [figure(`${label}, median`, median(latenciesMs), "ms")];
}

export async function burstThrough(label: string, target: Target, front: Front, size: Size) {
  const count = burstCount(size);
  const { elapsedMs, latenciesMs, failures } = await allocateFromPool(
    target,
    front,
    size,
    count,
    size.clients,
  );
  return [
    figure(`${label}, rate`, perSecond(count - failures, elapsedMs), "/s"),
    figure(`${label}, p99`, percentile(latenciesMs, 99), "ms"),
    figure(`${label}, failures`, failures),
  ];
}

export const lone: Scenario<Target> = (target, size) =>
  loneThrough("Lone allocation", target, target.allocate, size);

export const burst: Scenario<Target> = (target, size) => burstThrough("Burst", target, target.allocate, size);

export const fronts: Scenario<Served> = async (target, size) => {
  const { grpc, rest } = target.fronts;
  const figures: Figure[] = [];
  for (const [name, front] of Object.entries({
    gRPC: grpc,
    REST: rest,
    API: apiFront(target.source.store.client),
  })) {
    figures.push(...(await loneThrough(`${name}, lone`, target, front, size)));
    figures.push(...(await burstThrough(`${name}, burst`, target, front, size)));
  }
  return figures;
};

/** As many seats as the pool has servers, on a fleet that has just room for them. */
export const seats: Scenario<Target> = async (target, { servers: seatCount, clients }) => {
  const name = "seats";
  const spec = simulatedSpec({ counters: { players: { count: 0, capacity: SEATS_PER_SERVER } } });
  await startFleet(target.source, fleet(name, Math.ceil(seatCount / SEATS_PER_SERVER), spec));
  await target.settle();
  const counters = { players: { minAvailable: 1 } };
  const call = target.allocate(
    request([inFleet(name, { counters, gameServerState: "Allocated" }), inFleet(name, { counters })], {
      counters: { players: { action: "Increment", amount: 1 } },
    }),
  );
  const calls = times(seatCount, () => call);

  // At the end every server is full, so whether they filled one at a time shows only on the way.
  const first = await drive(calls.splice(0, seatCount / 2 + 1), clients);
  const { items } = await target.source.store.list(GameServers, serversOf(name, "Allocated"));
  const open = items.filter(({ status }) => Number(status.counters?.players?.count) < SEATS_PER_SERVER);
  const second = await drive(calls, clients);

  const failures = await audited(target, serversOf(name), [...first.results, ...second.results], "players");
  await removeFleet(target.source, name);
  return [
    figure("Seats, rate", perSecond(seatCount - failures, first.elapsedMs + second.elapsedMs), "/s"),
    figure("Seats, failures", failures),
    figure("Seats, servers part full at halfway", open.length),
  ];
};

/** Allocates from a warm fleet at a steady pace while the pool fills. */
export const tail: Scenario<Target> = async (target, { servers }) => {
  const name = "warm";
  const warm = Math.ceil(servers / 5);
  await removeFleet(target.source, POOL);
  await startFleet(target.source, fleet(name, warm, simulatedSpec()));
  await target.settle();

  const call = target.allocate(request([inFleet(name)]));
  const replies: Reply[] = [];
  const latencies: Promise<number>[] = [];
  const filled = fillPool(target, servers).then(() => true);
  // A slow answer must not put off the next request, or it would hide itself.
  do latencies.push(elapsedMs(async () => replies.push(await call())));
  while (latencies.length < warm && !(await Promise.race([filled, pause(TAIL_INTERVAL_MS)])));
  const [latenciesMs] = await Promise.all([Promise.all(latencies), filled]);

  const failures = await audited(target, serversOf(name), replies);
  await removeFleet(target.source, name);
  return [
    figure("Allocation during a scale-up, median", median(latenciesMs), "ms"),
    figure("Allocation during a scale-up, p99", percentile(latenciesMs, 99), "ms"),
    figure("Allocation during a scale-up, failures", failures),
  ];
};
