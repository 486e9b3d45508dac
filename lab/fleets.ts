// Making fleets and waiting for their servers, as a plain client of any installation.
import { follow, type Source } from "../src/control/follow.ts";
import { Cache } from "../src/control/cache.ts";
import type { Scope } from "../src/control/store.ts";
import { ignoreNotFound } from "../src/resources/api-error.ts";
import type { Container, PodSpec } from "../src/resources/core.ts";
import type { Fleet } from "../src/resources/fleet.ts";
import type { GameServer, GameServerSpec } from "../src/resources/gameserver.ts";
import { Fleets, GameServers, typeOf } from "../src/resources/kinds.ts";
import type { Draft } from "../src/resources/meta.ts";
import { Label } from "../src/resources/names.ts";
import type { State } from "../src/resources/states.ts";
import { ON_SIMULATED_NODES } from "./simulator/nodes.ts";

export const NAMESPACE = "default";
const WAIT_MAX_MS = 600_000;

/** The image that `cluster game` loads. It holds Node.js, so another `command` makes it another game. */
export const EXAMPLE_GAME: Container = {
  name: "game",
  image: "regatta-example-game",
  imagePullPolicy: "IfNotPresent",
  command: ["node", "examples/game.js"],
};

export function gameSpec(pod: Partial<PodSpec> = {}, more: Partial<GameServerSpec> = {}): GameServerSpec {
  const template = { spec: { containers: [EXAMPLE_GAME], ...pod } };
  return { ports: [{ name: "game", containerPort: 7654 }], template, ...more };
}

export const simulatedSpec = (more?: Partial<GameServerSpec>) => gameSpec(ON_SIMULATED_NODES, more);

export function fleet(name: string, replicas: number, spec: GameServerSpec, namespace = NAMESPACE) {
  const draft = { ...typeOf(Fleets), metadata: { name, namespace }, spec: { replicas, template: { spec } } };
  return draft as Draft<Fleet>;
}

export function serversOf(name: string, state?: State): Scope {
  const fieldSelector = state && `status.state=${state}`;
  return { namespace: NAMESPACE, labelSelector: `${Label.fleet}=${name}`, fieldSelector };
}

/** Resolves the moment that exactly `count` servers are in `scope`. */
export async function untilCount(source: Source, scope: Scope, count: number): Promise<void> {
  const servers = new Cache<GameServer>();
  const over = new AbortController();
  const stop = () => over.abort();
  const cancelDeadline = source.clock.after(WAIT_MAX_MS, stop);
  source.signal.addEventListener("abort", stop);
  const check = () => servers.size === count && over.abort("reached");
  await follow({ ...source, signal: over.signal }, GameServers, scope, {
    replace(listing) {
      servers.replace(listing);
      check();
    },
    apply(event) {
      servers.apply(event);
      check();
    },
  });
  cancelDeadline();
  source.signal.removeEventListener("abort", stop);
  if (over.signal.reason === "reached") return;
  throw new Error(`gave up at ${servers.size} of ${count} servers in ${JSON.stringify(scope)}`);
}

/** Resolves once all of its servers are Ready. */
export async function startFleet(source: Source, draft: Draft<Fleet>): Promise<void> {
  const { metadata, spec } = await source.store.create(Fleets, draft);
  await untilCount(source, serversOf(metadata.name, "Ready"), spec.replicas);
}

/** Resolves once all of its servers are gone. */
export async function removeFleet(source: Source, name: string): Promise<void> {
  await source.store.delete(Fleets, { namespace: NAMESPACE, name }).catch(ignoreNotFound);
  await untilCount(source, serversOf(name), 0);
}
