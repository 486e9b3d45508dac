// What scenarios need of an installation.
import type { Connected } from "../lab/connect.ts";
import type { Source } from "../src/control/follow.ts";
import type { Front, Fronts } from "./fronts.ts";
import type { Figure } from "./measure.ts";

export interface Size {
  servers: number;
  clients: number;
  /** How long sidecars run before their memory is read. */
  minutes: number;
}

export type Scenario<T> = (target: T, size: Size) => Promise<Figure[]>;

export interface Target {
  source: Source;
  /** gRPC, where there is a network. */
  allocate: Front;
  /** Resolves once the work that earlier requests caused is over. */
  settle(): Promise<void>;
  close(): Promise<void>;
}

export interface Served extends Target {
  source: Connected;
  fronts: Fronts;
  /** Restarts the control plane and resolves once it is connected to again. */
  restart(): Promise<void>;
}

export interface Usage {
  cpuMs: number;
  /** Live JavaScript memory, after a collection. */
  memoryBytes: number;
}

export interface Metered extends Target {
  usage(): Promise<Usage>;
}
