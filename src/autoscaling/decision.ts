import type { Fleet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import type { Gates } from "../resources/gates.ts";
import type { Clock } from "../support/clock.ts";
import type { Log } from "../support/log.ts";

export interface Size {
  replicas: number;
  /** The bound that kept the policy from the size that it wanted. */
  limit?: "minimum" | "maximum";
  reason: string;
}

/** A policy's answer. */
export interface Decision extends Size {
  kind: "size";
  /** The size to grow to between evaluations, from a policy that needs only the Fleet's status. */
  refill?: (load: Load) => Size;
  /** Whether an active schedule gave it. Such a size is wanted before the players come. */
  isScheduled?: boolean;
  /** Set when an entry of a chain answered. `failures` are those of the entries before it. */
  entry?: { id: string; type: string; failures: string[] };
}

/** A policy leaves the Fleet at its size with "keep", and leaves the question to others with "inactive". */
export type Answer =
  | Decision
  | { kind: "keep"; reason: string; entry?: Decision["entry"] }
  | { kind: "inactive"; reason: string };

export interface Load {
  fleet: Fleet;
  /** Allocation requests that are waiting for this Fleet. */
  waiting: number;
}

export interface FleetView extends Load {
  /** The servers that a scale-down may take, in the order that it would take them. */
  removable(): GameServer[];
}

/** One policy, ready to run. It throws when it cannot answer. */
export type Evaluate = (view: FleetView) => Answer | Promise<Answer>;

export interface Surroundings {
  gates: Gates;
  clock: Clock;
  log: Log;
  /** Aborts when the policy is replaced or deleted. */
  signal: AbortSignal;
}

export const REPLICAS_MAX = 2 ** 31 - 1;
