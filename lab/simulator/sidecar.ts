// The writes that a Pod's own sidecar makes when its game calls `Ready()`.
import type { Source } from "../../src/control/follow.ts";
import type { Event, Pod } from "../../src/resources/core.ts";
import type { GameServer } from "../../src/resources/gameserver.ts";
import { Events, GameServers, typeOf } from "../../src/resources/kinds.ts";
import type { Draft } from "../../src/resources/meta.ts";
import { SIDECAR_CONTAINER } from "../../src/resources/names.ts";
import { withPodIps } from "../../src/resources/states.ts";
import { timestamp } from "../../src/support/clock.ts";

export async function reportReady(
  { store, clock }: Source,
  server: GameServer,
  pod: Pod,
  podIps: string[],
): Promise<void> {
  const native = pod.spec.initContainers?.find(({ name }) => name === SIDECAR_CONTAINER);
  const sidecar = native ?? pod.spec.containers.find(({ name }) => name === SIDECAR_CONTAINER);
  const isRegatta = sidecar?.command?.[0] === "node";
  const state = isRegatta && native && server.status.address ? "Ready" : "RequestReady";
  const { resourceVersion } = server.metadata;
  const { addresses } = withPodIps(server, podIps).status;
  const status = isRegatta && addresses ? { state, addresses } : { state };
  await store.patch(GameServers, server.metadata, { metadata: { resourceVersion }, status });
  if (!isRegatta) await store.create(Events, stateEvent(server, state, timestamp(clock.now())));
}

function stateEvent({ metadata }: GameServer, state: string, now: string): Draft<Event> {
  const { namespace, name, uid } = metadata;
  return {
    ...typeOf(Events),
    metadata: { namespace, generateName: `${name}.` },
    involvedObject: { ...typeOf(GameServers), namespace, name, uid },
    type: "Normal",
    reason: state,
    message: "SDK state change",
    source: { component: "gameserver-sidecar" },
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
  };
}
