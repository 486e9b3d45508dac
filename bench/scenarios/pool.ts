// The large fleet that scenarios share, since filling it is the slowest step of a run.
import { fleet, NAMESPACE, serversOf, simulatedSpec, startFleet } from "../../lab/fleets.ts";
import type { Scope } from "../../src/control/store.ts";
import { ignoreNotFound } from "../../src/resources/api-error.ts";
import { Fleets, GameServers } from "../../src/resources/kinds.ts";
import { audit } from "../audit.ts";
import { type Answer, inFleet, type Reply, request } from "../fronts.ts";
import { drive } from "../measure.ts";
import type { Target } from "../target.ts";

export const POOL = "pool";
export const FROM_POOL = request([inFleet(POOL)]);
const RELEASES_IN_FLIGHT = 32;

export const fillPool = ({ source }: Target, servers: number) =>
  startFleet(source, fleet(POOL, servers, simulatedSpec()));

/** Resolves once the pool exists, all of it is Ready, and the installation is idle. */
export async function readyPool(target: Target, servers: number): Promise<void> {
  const { store } = target.source;
  const exists = await store.get(Fleets, { namespace: NAMESPACE, name: POOL }).catch(ignoreNotFound);
  if (exists) await release(target, serversOf(POOL));
  else await fillPool(target, servers);
  await target.settle();
}

/** Makes every Allocated server in `scope` Ready again. */
export async function release({ source: { store } }: Target, scope: Scope): Promise<void> {
  const { items } = await store.list(GameServers, { ...scope, fieldSelector: "status.state=Allocated" });
  const ready = { status: { state: "Ready" } };
  const writes = items.map((server) => () => store.patch(GameServers, server.metadata, ready));
  await drive(writes, RELEASES_IN_FLIGHT);
}

export const answersIn = (replies: Reply[]): Answer[] => replies.flatMap((reply) => reply() ?? []);

/** Checks the replies against the Allocated servers in `scope`, and gives the number of failures among them. */
export async function audited({ source }: Target, scope: Scope, replies: Reply[], counter?: string) {
  const answers = answersIn(replies);
  const { items } = await source.store.list(GameServers, {
    ...scope,
    fieldSelector: "status.state=Allocated",
  });
  audit(answers, items, counter);
  return replies.length - answers.length;
}
