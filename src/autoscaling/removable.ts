import type { Context } from "../control/context.ts";
import { scaleDownOrder } from "../fleets/scale-down-order.ts";
import { nodeLoads } from "../gameservers/node-load.ts";
import { serversByFleet } from "../gameservers/server-indexes.ts";
import type { Fleet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { keyOf } from "../resources/meta.ts";
import { isInUse, isLeaving } from "../resources/states.ts";

/** In the order of a real scale-down. Servers that are leaving are already out of the Fleet's totals. */
export function removableServers(context: Context, { metadata, spec }: Fleet): GameServer[] {
  const servers = [...context.shared(serversByFleet)(keyOf(metadata)).values()];
  return scaleDownOrder(
    servers.filter((server) => !isInUse(server) && !isLeaving(server)),
    {
      scheduling: spec.scheduling,
      priorities: spec.priorities,
      load: context.shared(nodeLoads),
      random: context.random,
    },
  );
}
