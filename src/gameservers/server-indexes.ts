// Each of these is for `context.shared`.
import type { Index } from "../control/cache.ts";
import type { Context } from "../control/context.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers } from "../resources/kinds.ts";
import { keyOf, type KubeObject } from "../resources/meta.ts";
import { Label } from "../resources/names.ts";

/** The key of the Fleet whose label a server or a set carries. */
export function fleetKeyOf({ metadata: { namespace, labels } }: KubeObject): string | undefined {
  const name = labels?.[Label.fleet];
  return name ? keyOf({ namespace, name }) : undefined;
}

export function serversByFleet(context: Context): Index<GameServer> {
  return context.mirror(GameServers).index(fleetKeyOf);
}

export function serversByNode(context: Context): Index<GameServer> {
  return context.mirror(GameServers).index(({ status }) => status.nodeName || undefined);
}
