import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Counter, GameServer, List } from "../resources/gameserver.ts";
import type { Gates } from "../resources/gates.ts";
import { mapValues } from "../support/json.ts";
import type { GameServerSchema } from "./generated/sdk_pb.ts";

const unixSeconds = (time: string | undefined) => BigInt(time ? Math.floor(Date.parse(time) / 1000) : 0);

export const counterView = ({ count, capacity }: Counter) => ({
  count: BigInt(count),
  capacity: BigInt(capacity),
});
export const listView = ({ capacity, values }: List) => ({ capacity: BigInt(capacity), values });

/** A GameServer as its game sees it. */
export function gameView(server: GameServer, gates: Gates): MessageInitShape<typeof GameServerSchema> {
  const { metadata, spec, status } = server;
  const players = gates.PlayerTracking ? status.players : undefined;
  return {
    objectMeta: {
      name: metadata.name,
      namespace: metadata.namespace,
      uid: metadata.uid,
      resourceVersion: metadata.resourceVersion,
      generation: BigInt(metadata.generation ?? 0),
      creationTimestamp: unixSeconds(metadata.creationTimestamp),
      deletionTimestamp: unixSeconds(metadata.deletionTimestamp),
      annotations: metadata.annotations,
      labels: metadata.labels,
    },
    spec: { health: spec.health ?? {} },
    status: {
      state: status.state,
      address: status.address,
      addresses: status.addresses ?? [],
      ports: status.ports ?? [],
      players: players ? { ...counterView(players), ids: players.ids ?? [] } : undefined,
      counters: gates.CountsAndLists ? mapValues(status.counters ?? {}, counterView) : {},
      lists: gates.CountsAndLists ? mapValues(status.lists ?? {}, listView) : {},
    },
  };
}
