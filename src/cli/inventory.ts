import { Fleets, GameServers, Nodes, Pods } from "../resources/kinds.ts";
import { DEFAULT_SETTINGS, portCount } from "../resources/settings.ts";
import type { Session } from "./session.ts";

/** Of the whole cluster, since a node is shared by all namespaces. The port ranges are taken to be the default. */
export async function takeInventory({ store }: Session) {
  const [nodes, servers, pods, fleets] = await Promise.all([
    store.list(Nodes),
    store.list(GameServers),
    store.list(Pods),
    store.list(Fleets),
  ]);
  return {
    nodes: nodes.items,
    servers: servers.items,
    pods: pods.items,
    fleets: fleets.items,
    hostPorts: portCount(DEFAULT_SETTINGS),
  };
}
