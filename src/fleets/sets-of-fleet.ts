import type { Fleet, GameServerSet } from "../resources/fleet.ts";
import { controllerOf, isDeleting } from "../resources/meta.ts";
import { sameTemplate } from "../resources/template-equality.ts";
import { compare } from "../support/int64.ts";

/** Those of `candidates` that are the Fleet's, newest first. Of several with its template, the oldest is active. */
export function setsOfFleet(fleet: Fleet, candidates: Iterable<GameServerSet>) {
  const sets = [...candidates]
    .filter((set) => controllerOf(set)?.uid === fleet.metadata.uid && !isDeleting(set))
    .sort(
      ({ metadata: a }, { metadata: b }) =>
        compare(b.creationTimestamp, a.creationTimestamp) || compare(b.name, a.name),
    );
  const active = sets.findLast(({ spec }) => sameTemplate(spec.template, fleet.spec.template));
  return { sets, active, old: sets.filter((set) => set !== active) };
}
