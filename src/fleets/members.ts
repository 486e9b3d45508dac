import type { Context } from "../control/context.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers, GameServerSets } from "../resources/kinds.ts";
import { controllerOf, keyOf, type KubeObject, type OwnerReference } from "../resources/meta.ts";
import { Annotation, Label } from "../resources/names.ts";
import { isBeforeReady, isInUse, isLeaving, isLive } from "../resources/states.ts";
import { TotalsByKey } from "./totals.ts";

type ByUid = Map<string, GameServer>;

/** One set's servers, counted as they change, so that no reconcile has to go over all of them. */
export class Members {
  /** Ready or still starting: what a scale-down may take. */
  readonly idle: ByUid = new Map();
  readonly idleByNode = new Map<string, ByUid>();
  readonly inUse: ByUid = new Map();
  /** Unhealthy or Error. */
  readonly broken: ByUid = new Map();
  /** Idle ones that say what keeps them from starting. */
  readonly blocked: ByUid = new Map();
  readonly counters = new TotalsByKey();
  readonly lists = new TotalsByKey();
  readonly players = new TotalsByKey();
  ready = 0;
  allocated = 0;
  leaving = 0;

  /** All but those that are leaving. */
  get size(): number {
    return this.idle.size + this.inUse.size + this.broken.size;
  }

  get reserved(): number {
    return this.inUse.size - this.allocated;
  }

  count(server: GameServer, sign: 1 | -1): void {
    if (isLeaving(server)) {
      this.leaving += sign;
      return;
    }
    const { state, nodeName, players } = server.status;
    const file = (group: ByUid) =>
      sign > 0 ? group.set(server.metadata.uid, server) : group.delete(server.metadata.uid);
    if (!isLive(server)) file(this.broken);
    else if (isInUse(server)) file(this.inUse);
    else {
      file(this.idle);
      if (server.metadata.annotations?.[Annotation.waitingFor]) file(this.blocked);
      if (nodeName) {
        const neighbours = this.idleByNode.get(nodeName) ?? new Map<string, GameServer>();
        file(neighbours);
        if (neighbours.size > 0) this.idleByNode.set(nodeName, neighbours);
        else this.idleByNode.delete(nodeName);
      }
    }
    if (state === "Ready") this.ready += sign;
    if (state === "Allocated") this.allocated += sign;
    this.counters.addServer(server, "counters", sign);
    this.lists.addServer(server, "lists", sign);
    if (players && isLive(server) && !isBeforeReady(server)) this.players.add("", players, sign);
  }
}

/** Membership takes both the label and the controller reference. */
export function setOf(server: GameServer | undefined): { uid: string; key: string } | undefined {
  const owner = server && controllerOf(server);
  if (owner?.kind !== GameServerSets.kind || server?.metadata.labels?.[Label.set] !== owner.name)
    return undefined;
  return { uid: owner.uid, key: keyOf({ namespace: server.metadata.namespace, name: owner.name }) };
}

/** A stray has been labelled out of its set. It is no member, but would still be deleted along with the set. */
export function ownerOfStray(server: GameServer): OwnerReference | undefined {
  return setOf(server) ? undefined : controllerOf(server);
}

/** For `context.shared`. */
export function membersBySet(context: Context): (set: KubeObject) => Members {
  const bySet = new Map<string, Members>();
  context.mirror(GameServers).subscribe((before, after) => {
    const [was, is] = [setOf(before)?.uid, setOf(after)?.uid];
    if (before && was) bySet.get(was)?.count(before, -1);
    if (after && is) {
      if (!bySet.has(is)) bySet.set(is, new Members());
      bySet.get(is)?.count(after, 1);
    }
    const left = was && bySet.get(was);
    if (left && left.size + left.leaving === 0) bySet.delete(was);
  });
  return ({ metadata }) => bySet.get(metadata.uid) ?? new Members();
}
