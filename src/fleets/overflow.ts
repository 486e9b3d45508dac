import type { GameServerSet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { matchesLabels } from "../resources/labels.ts";
import { withMetadata } from "../resources/meta.ts";
import type { SetView } from "./set-plan.ts";

/** The Allocated servers beyond the set's size that lack its `allocationOverflow` marks, with those put on. */
export function markOverflow({ spec }: GameServerSet, { members, ...view }: SetView): GameServer[] {
  const marks = spec.allocationOverflow;
  if (!marks || members.allocated <= spec.replicas) return [];
  const unmarked = [...members.inUse.values()].filter(
    ({ status, metadata }) =>
      status.state === "Allocated" &&
      !(
        matchesLabels({ matchLabels: marks.labels }, metadata.labels) &&
        matchesLabels({ matchLabels: marks.annotations }, metadata.annotations)
      ),
  );
  const missing = unmarked.length - spec.replicas;
  return missing > 0
    ? view
        .scaleDownOrder(unmarked)
        .slice(0, missing)
        .map((server) => withMetadata(server, marks))
    : [];
}
