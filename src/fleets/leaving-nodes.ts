import type { Context } from "../control/context.ts";
import type { Fleet } from "../resources/fleet.ts";
import { Nodes } from "../resources/kinds.ts";
import { FLEET_OPTIONS } from "../resources/known-options.ts";
import { isDrained, type Standing, standingOf } from "../resources/node-standing.ts";
import { optionOf } from "../resources/options.ts";

export function allowsCompaction(fleet: Fleet | undefined): boolean {
  const isAsked = optionOf(FLEET_OPTIONS, "regatta/compaction", fleet?.metadata.annotations) === true;
  return isAsked && fleet?.spec.scheduling !== "Distributed";
}

/** For `context.shared`: the nodes that a Fleet's idle servers must leave. */
export function leavingNodes(context: Context): (fleet: Fleet | undefined) => ReadonlyMap<string, Standing> {
  const all = new Map<string, Standing>();
  const drained = new Map<string, Standing>();
  context.mirror(Nodes).subscribe((_before, after, { metadata: { name } }) => {
    const standing = standingOf(after);
    all.delete(name);
    drained.delete(name);
    if (standing !== "open") all.set(name, standing);
    if (isDrained(after)) drained.set(name, standing);
  });
  return (fleet) => (allowsCompaction(fleet) ? all : drained);
}
