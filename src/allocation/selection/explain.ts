// Why a request found no server.
import type { Cache } from "../../control/cache.ts";
import type { AllocationSpec, Selector } from "../../resources/allocation.ts";
import type { Fleet } from "../../resources/fleet.ts";
import { keyOf } from "../../resources/meta.ts";
import { Label } from "../../resources/names.ts";
import { didYouMean } from "../../support/suggest.ts";
import { misfitOf, shortfallOf } from "./match.ts";
import type { Pool } from "./pool.ts";

/** Agones' clients look for these words. */
export const NO_MATCH = "there is no available GameServer to allocate";
const SELECTORS_EXPLAINED_MAX = 5;

export function explainMiss(
  pool: Pool,
  fleets: Cache<Fleet>,
  namespace: string,
  spec: AllocationSpec,
): string {
  const reasons = spec.selectors.slice(0, SELECTORS_EXPLAINED_MAX).map((selector, i) => {
    const reason = ruledOut(pool, namespace, selector, spec) ?? absence(pool, fleets, namespace, selector);
    return spec.selectors.length > 1 ? `selector ${i + 1}: ${reason}` : reason;
  });
  return `${NO_MATCH}: ${reasons.join("; ")}`;
}

function ruledOut(
  pool: Pool,
  namespace: string,
  selector: Selector,
  spec: AllocationSpec,
): string | undefined {
  const counts = new Map<string, number>();
  for (const server of pool.near(namespace, selector)) {
    const misfit =
      misfitOf(server, selector) ?? shortfallOf(server, spec) ?? `${server.status.state} on a drained node`;
    counts.set(misfit, (counts.get(misfit) ?? 0) + 1);
  }
  if (counts.size === 0) return undefined;
  const listed = [...counts].sort(([, a], [, b]) => b - a).map(([misfit, count]) => `${count} ${misfit}`);
  return `wanted ${selector.gameServerState}, found ${listed.join(", ")}`;
}

function absence(pool: Pool, fleets: Cache<Fleet>, namespace: string, selector: Selector): string {
  const name = selector.matchLabels?.[Label.fleet];
  const has = (labels: Selector["matchLabels"]) => {
    const [any] = pool.near(namespace, { gameServerState: "Ready", matchLabels: labels });
    return any !== undefined;
  };
  if (name && !has({ [Label.fleet]: name })) {
    if (fleets.get(keyOf({ namespace, name }))) return `fleet ${name} has no servers`;
    const known = [...fleets.values()].flatMap(({ metadata }) =>
      metadata.namespace === namespace ? metadata.name : [],
    );
    return `no fleet named ${name} in namespace ${namespace}${didYouMean(name, known)}`;
  }
  if (!has(undefined)) return `namespace ${namespace} has no servers`;
  const missing = Object.entries(selector.matchLabels ?? {}).find(([key, value]) => !has({ [key]: value }));
  return missing
    ? `no server has the label ${missing.join("=")}`
    : "no server has the labels or list values asked for";
}
