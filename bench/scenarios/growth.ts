// One population of mixed shape, asked in several ways. No figure here should depend on its size.
import { fleet, NAMESPACE, simulatedSpec, untilCount } from "../../lab/fleets.ts";
import type { GameServerAllocation } from "../../src/resources/allocation.ts";
import { Fleets, Namespaces, typeOf } from "../../src/resources/kinds.ts";
import { inFleet, request } from "../fronts.ts";
import { drive, type Figure, figure, median, times } from "../measure.ts";
import type { Metered, Scenario } from "../target.ts";
import { audited, release } from "./pool.ts";

const LARGE = "large";
const SMALL_FLEET_SERVERS = 10;
const REQUESTS_MAX = 200;
const CREATES_IN_FLIGHT = 32;

/** Each gives the request numbered `index`, given how many small fleets, and namespaces, there are. */
const WORKLOADS: Record<string, (index: number, groups: number) => GameServerAllocation> = {
  "one selector": () => request([inFleet(LARGE)]),
  Distributed: () => request([inFleet(LARGE)], { scheduling: "Distributed" }),
  "a new selector each time": (index) =>
    request([
      inFleet(LARGE, {
        matchExpressions: [{ key: "region", operator: "NotIn", values: [`region-${index}`] }],
        counters: { players: { minAvailable: 1, maxCount: index + 1 } },
      }),
    ]),
  "a first choice that nothing meets": () =>
    request([inFleet(LARGE, { counters: { players: { minCount: 1 } } }), inFleet(LARGE)]),
  priorities: (index) =>
    request([inFleet(LARGE)], {
      priorities: [{ type: "Counter", key: "players", order: index % 2 ? "Ascending" : "Descending" }],
    }),
  "many small fleets": (index, groups) => request([inFleet(`small-${index % groups}`)]),
  "many namespaces": (index, groups) =>
    request([inFleet(`own-${index % groups}`)], {}, `tenant-${index % groups}`),
};

/** Half of the servers are in one fleet, a quarter in small fleets, and a quarter in a namespace per fleet. */
async function populate({ source }: Metered, servers: number, groups: number): Promise<void> {
  const { store } = source;
  const spec = simulatedSpec({ counters: { players: { count: 0, capacity: 10 } } });
  const addGroup = (index: number) => async () => {
    await store.create(Namespaces, { ...typeOf(Namespaces), metadata: { name: `tenant-${index}` } });
    await store.create(Fleets, fleet(`own-${index}`, SMALL_FLEET_SERVERS, spec, `tenant-${index}`));
    await store.create(Fleets, fleet(`small-${index}`, SMALL_FLEET_SERVERS, spec, NAMESPACE));
  };
  await store.create(Fleets, fleet(LARGE, servers - 2 * groups * SMALL_FLEET_SERVERS, spec));
  await drive(times(groups, addGroup), CREATES_IN_FLIGHT);
  await untilCount(source, { fieldSelector: "status.state=Ready" }, servers);
}

export const growth: Scenario<Metered> = async (target, { servers }) => {
  const groups = Math.ceil(servers / 4 / SMALL_FLEET_SERVERS);
  const empty = await target.usage();
  await populate(target, servers, groups);
  await target.settle();
  const full = await target.usage();
  const figures: Figure[] = [
    figure("CPU to bring one server to Ready", ((full.cpuMs - empty.cpuMs) * 1000) / servers, "µs"),
    figure("Memory for each server", (full.memoryBytes - empty.memoryBytes) / 1000 / servers, "kB"),
  ];

  const count = Math.min(REQUESTS_MAX, groups * SMALL_FLEET_SERVERS);
  for (const [name, requestOf] of Object.entries(WORKLOADS)) {
    const calls = times(count, (index) => target.allocate(requestOf(index, groups)));
    const { results, latenciesMs } = await drive(calls, 1);
    const failures = await audited(target, {}, results);
    if (failures > 0) throw new Error(`${name}: ${failures} requests failed while servers were Ready`);
    figures.push(figure(`Lone allocation, ${name}`, median(latenciesMs), "ms"));
    await release(target, {});
    await target.settle();
  }
  return figures;
};
