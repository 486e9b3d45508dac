import type { AllocationSpec, AllocationStatus } from "../resources/allocation.ts";
import type { GameServer } from "../resources/gameserver.ts";
import type { Call } from "../rpc/call.ts";

/** The hold that a request with an idempotency key has on that key. */
export interface Pledge {
  /** Left on the server by the write, as proof that it landed. */
  receipt: string;
  /** Stores which version of which server is about to be written. If it rejects, that write must not be made. */
  announce(base: GameServer): Promise<void>;
}

/** One request on its way to a server. */
export interface Ticket {
  namespace: string;
  spec: AllocationSpec;
  call: Call;
  pledge?: Pledge;
  /** Until when it may wait for a match. */
  waitUntil: number;
  /** Whether its waiting counts as demand for more servers. */
  isDemand: boolean;
  lostRaces: number;
  /** Its place in the order of arrival. */
  serial: number;
  resolve(status: AllocationStatus): void;
  reject(error: unknown): void;
}
