import type { Context } from "../control/context.ts";
import { FleetAutoscalers, Fleets, GameServers, GameServerSets, Nodes } from "../resources/kinds.ts";
import { controllerOf, keyOf } from "../resources/meta.ts";
import { OBJECT_METRICS } from "./definitions.ts";
import { measureAutoscaler, measureFleet } from "./fleet-metrics.ts";
import { Instruments } from "./instruments.ts";
import {
  measureNodes,
  measurePlayers,
  measureStates,
  startCounters,
  takeCensus,
  transitionCounter,
} from "./server-metrics.ts";

/** Follows the objects in the controllers' own caches. Resolves to the function that scrapes. */
export async function measureObjects(context: Context): Promise<() => Promise<string>> {
  await context.synced(GameServers, GameServerSets, Fleets, FleetAutoscalers, Nodes);
  const instruments = new Instruments(OBJECT_METRICS, context.clock);
  const { record } = instruments;
  const [servers, fleets] = [context.mirror(GameServers), context.mirror(Fleets)];
  const setsOf = context.mirror(GameServerSets).index((set) => controllerOf(set)?.uid);

  fleets.subscribe((before, after) => after && !before && startCounters(record, after.metadata));
  // Subscribing replays the servers that are already here, and those are not transitions.
  const countTransition = transitionCounter(record, context.clock);
  let isReplay = true;
  servers.subscribe((...change) => isReplay || countTransition(...change));
  isReplay = false;

  return () => {
    const fleetRefs = Array.from(fleets.values(), ({ metadata }) => metadata);
    const census = takeCensus(fleetRefs, servers.values());
    const measure = () => {
      measureStates(record, census);
      measureNodes(record, census, [...context.mirror(Nodes).values()]);
      for (const server of servers.values()) measurePlayers(record, server);
      for (const fleet of fleets.values())
        measureFleet(record, fleet, [...setsOf(fleet.metadata.uid).values()]);
      for (const autoscaler of context.mirror(FleetAutoscalers).values())
        measureAutoscaler(record, autoscaler);
    };
    return instruments.scrape(
      measure,
      ({ fleet_name: name, namespace }) => !name || census.byFleet.has(keyOf({ namespace, name })),
    );
  };
}
