// Tells the matches on a drained node. Idle servers are for their sets to replace, and matches are never touched.
import type { Context } from "../control/context.ts";
import { normal } from "../control/events.ts";
import { SETTLED, WorkQueue } from "../control/work-queue.ts";
import { serversByNode } from "../gameservers/server-indexes.ts";
import type { Node } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers, Nodes } from "../resources/kinds.ts";
import { keyOf } from "../resources/meta.ts";
import { Annotation } from "../resources/names.ts";
import { isDrained } from "../resources/node-standing.ts";
import { isInUse } from "../resources/states.ts";

export function startDrainNotices(context: Context): void {
  const [servers, nodes] = [context.mirror(GameServers), context.mirror(Nodes)];
  const serversOn = context.shared(serversByNode);
  const record = context.events.recorder("drain-controller");

  /** The annotation's new value, with null for taking it off. Undefined if it is right as it is. */
  function changeFor(server: GameServer): "true" | null | undefined {
    const isTold = server.metadata.annotations?.[Annotation.draining] !== undefined;
    if (!isDrained(nodes.get(server.status.nodeName ?? ""))) return isTold ? null : undefined;
    return isInUse(server) && !isTold ? "true" : undefined;
  }

  const queue = new WorkQueue(context, {
    name: "drain-notices",
    concurrency: 8,
    async reconcile(key) {
      const server = servers.get(key);
      const value = server && changeFor(server);
      if (server && value !== undefined)
        await servers.patch(server.metadata, { metadata: { annotations: { [Annotation.draining]: value } } });
      return SETTLED;
    },
  });
  const consider = (server: GameServer) =>
    changeFor(server) !== undefined && queue.add(keyOf(server.metadata));

  servers.subscribe((_before, after) => after && consider(after));
  nodes.subscribe((before, after) => {
    if (!before || !after || isDrained(before) === isDrained(after)) return;
    const tenants = [...serversOn(after.metadata.name).values()];
    tenants.forEach(consider);
    if (tenants.length > 0) record(after, noteFor(after, tenants));
  });
}

function noteFor(node: Node, tenants: GameServer[]) {
  if (!isDrained(node)) return normal("DrainEnded", "The node takes game servers again");
  const matches = tenants.filter(isInUse).length;
  return normal(
    "Draining",
    `Replacing ${tenants.length - matches} idle game servers, and waiting for ${matches} in play`,
  );
}
