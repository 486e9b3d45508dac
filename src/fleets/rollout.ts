// The size of each of a Fleet's sets.
import { DEFAULT_ROLLOUT_STEP } from "../resources/fleet-rules.ts";
import type { FleetSpec } from "../resources/fleet.ts";
import { parsePercent } from "../resources/percent.ts";

export interface SetSize {
  desired: number;
  /** Members that are not leaving. */
  current: number;
  ready: number;
  reserved: number;
  allocated: number;
}

export interface RolloutView extends Pick<FleetSpec, "replicas" | "strategy"> {
  /** All zeros for one that is yet to be created. */
  active: SetSize;
  /** Newest first: of several old versions, the oldest is the likeliest to work, and goes last. */
  old: SetSize[];
}

const sum = (sets: SetSize[], of: (set: SetSize) => number) =>
  sets.reduce((total, set) => total + of(set), 0);
const inUse = ({ allocated, reserved }: SetSize) => allocated + reserved;
/** Leaves out the Ready servers that an earlier step has given up, and that are about to be removed. */
const keptReady = (set: SetSize) => Math.max(0, Math.min(set.ready, set.desired - inUse(set)));

export function planRollout(view: RolloutView): { active: number; old: number[] } {
  const { replicas, strategy, old } = view;
  const none = old.map(() => 0);
  if (replicas === 0 || old.every(({ desired }) => desired === 0)) {
    return { active: Math.max(0, replicas - sum(old, inUse)), old: none };
  }
  const room = Math.max(0, replicas - sum(old, ({ allocated }) => allocated));
  if (strategy?.type === "Recreate") return { active: room, old: none };
  return { active: grown(view, room), old: shrunk(view) };
}

function amountOf(
  step: number | string | undefined,
  whole: number,
  round: (amount: number) => number,
): number {
  const given = step ?? DEFAULT_ROLLOUT_STEP;
  return Math.max(1, typeof given === "number" ? given : round((whole * (parsePercent(given) ?? 0)) / 100));
}

function grown({ replicas, strategy, active, old }: RolloutView, room: number): number {
  if (active.desired >= room) return room;
  if (active.current < active.desired) return active.desired;
  const surge = amountOf(strategy?.rollingUpdate?.maxSurge, replicas, Math.ceil);
  const allowed = replicas + surge - sum(old, ({ current }) => current);
  return Math.max(active.desired, Math.min(active.desired + surge, room, allowed));
}

function shrunk({ replicas, strategy, active, old }: RolloutView): number[] {
  const ready = keptReady(active) + sum(old, keptReady);
  const unavailable = Math.min(
    replicas,
    amountOf(strategy?.rollingUpdate?.maxUnavailable, ready, Math.floor),
  );
  const spareReady = ready - Math.min(ready - unavailable, replicas);
  const pending = Math.max(0, active.desired - active.ready - inUse(active));
  let emptyBudget = Math.max(0, spareReady - pending);
  // Measured against Ready servers alone, each step would lower the bar for the next.
  const floor = replicas - amountOf(strategy?.rollingUpdate?.maxUnavailable, replicas, Math.floor);
  const aboveFloor = Math.max(0, ready + sum([active, ...old], inUse) - floor);
  let readyBudget = emptyBudget > 0 ? Math.min(spareReady, aboveFloor) : 0;
  return old.map((set) => {
    const empty = Math.min(emptyBudget, Math.max(0, set.desired - set.ready - inUse(set)));
    emptyBudget -= empty;
    const given = Math.min(readyBudget, set.desired - empty);
    readyBudget -= given;
    const size = set.desired - empty - given;
    return size <= inUse(set) ? 0 : size;
  });
}
