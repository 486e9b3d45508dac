// Plays the host and the games in the control plane's own process: each Pod runs at once, and its game is Ready
// as soon as it has an address.
import type { Context } from "../src/control/context.ts";
import { GameServers, Pods } from "../src/resources/kinds.ts";
import { isDeleting } from "../src/resources/meta.ts";
import { withStatus } from "../src/resources/states.ts";

/** A write that loses a race is followed by the change that made it lose, which is then answered anew. */
const ignore = () => {};

export function playGamesInstantly(context: Context): void {
  const { store } = context;
  context.mirror(GameServers).subscribe((_before, server) => {
    if (server?.status.state === "Scheduled")
      store.update(GameServers, withStatus(server, { state: "Ready" })).catch(ignore);
  });
  context.mirror(Pods).subscribe((_before, pod) => {
    if (pod && isDeleting(pod)) store.delete(Pods, pod.metadata, { gracePeriodSeconds: 0 }).catch(ignore);
  });
}
