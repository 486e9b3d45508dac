// Which nodes to empty. A node is chosen only if all that is on it would fit on nodes that are in use anyway.
import { compare } from "../support/int64.ts";
import { addTo } from "./footprint.ts";
import type { NodeSurvey, Tenant } from "./survey.ts";

export interface Verdict {
  node: string;
  /** `release` ends a compaction, and `leave` begins none. */
  action: "start" | "continue" | "release" | "leave";
  reason: string;
}

/** At most this many idle servers are on the move, unless one node alone holds more. */
export const MOVES_MAX = 100;

type Room = Pick<NodeSurvey, "node" | "free" | "heldPorts">;

const matchesOn = ({ tenants }: NodeSurvey) => tenants.filter(({ isMatch }) => isMatch).length;
const idleOn = (survey: NodeSurvey) => survey.tenants.length - matchesOn(survey);

/** `resting`: nodes that were given up a short while ago. */
export function planCompaction(surveys: NodeSurvey[], resting: ReadonlySet<string> = new Set()): Verdict[] {
  const isUnderWay = (survey: NodeSurvey) => Number(survey.standing === "compacting");
  const candidates = surveys
    .filter(
      ({ standing, tenants }) => standing === "compacting" || (standing === "open" && tenants.length > 0),
    )
    .map((survey) => ({ survey, matches: matchesOn(survey) }))
    .sort(
      ({ survey: a, matches }, { survey: b, matches: other }) =>
        isUnderWay(b) - isUnderWay(a) ||
        matches - other ||
        a.tenants.length - b.tenants.length ||
        compare(a.node.metadata.name, b.node.metadata.name),
    )
    .map(({ survey }) => survey);
  // Fullest first, as the scheduler fills them.
  let rooms: Room[] = candidates.filter(({ standing }) => standing === "open").reverse();
  let moved: Tenant[] = [];
  let moves = 0;
  let isFull = false;

  return candidates.map((survey): Verdict => {
    const node = survey.node.metadata.name;
    const no = (reason: string): Verdict => ({
      node,
      action: isUnderWay(survey) ? "release" : "leave",
      reason,
    });
    const pin = survey.tenants.find((tenant) => tenant.pin)?.pin;
    if (survey.tenants.length === 0) return no("it is empty");
    if (pin) return no(pin);
    if (!isUnderWay(survey) && resting.has(node))
      return no("an attempt to empty it was given up a short while ago");
    if (!isUnderWay(survey) && moves > 0 && moves + idleOn(survey) > MOVES_MAX)
      return no("other nodes are being emptied first");

    const others = rooms.filter((room) => room.node !== survey.node);
    // A node is chosen only with about twice the room elsewhere that it needs, and kept with none. So nothing flaps.
    const spare = isUnderWay(survey)
      ? []
      : survey.tenants.slice(1).map((each) => ({ ...each, fixedPorts: [] }));
    const misfit = isFull ? survey.tenants[0] : firstMisfit([...moved, ...survey.tenants, ...spare], others);
    // Later nodes hold more, so trying each of them would cost much and find little.
    isFull ||=
      misfit !== undefined &&
      !isUnderWay(survey) &&
      others.every((room) => misfit.mayRunOn(room.node)) &&
      misfit.fixedPorts.length === 0;
    if (misfit) return no("its servers do not fit on the other nodes in use");
    [rooms, moved] = [others, [...moved, ...survey.tenants]];
    moves += idleOn(survey);
    const reason = `${idleOn(survey)} idle to move and ${matchesOn(survey)} in play to wait for; all fit on the other nodes in use`;
    return { node, action: isUnderWay(survey) ? "continue" : "start", reason };
  });
}

function firstMisfit(tenants: Tenant[], given: Room[]): Tenant | undefined {
  const rooms = given.map(({ node, free, heldPorts }) => ({
    node,
    free: { ...free },
    heldPorts,
    newPorts: new Set<number>(),
  }));
  return tenants.find(({ requests, fixedPorts, mayRunOn }) => {
    const room = rooms.find(
      ({ node, free, heldPorts, newPorts }) =>
        fitsIn(free, requests) &&
        fixedPorts.every((port) => !heldPorts.has(port) && !newPorts.has(port)) &&
        mayRunOn(node),
    );
    if (!room) return true;
    addTo(room.free, requests, -1);
    for (const port of fixedPorts) room.newPorts.add(port);
    return false;
  });
}

/** Sums of fractions such as 0.1 are not exact. */
const TOLERANCE = 1e-9;

function fitsIn(free: Room["free"], requests: Tenant["requests"]): boolean {
  for (const name in requests) if ((requests[name] ?? 0) > (free[name] ?? 0) + TOLERANCE) return false;
  return true;
}
