// What the page is sent. It imports nothing, so that both sides can share it.

export const PAGE_ROWS = 25;

export interface Counts {
  allocated: number;
  reserved: number;
  ready: number;
  starting: number;
  failed: number;
}

export interface FleetView extends Counts {
  namespace: string;
  name: string;
  desired: number;
  /** Oldest first. */
  history: { inUse: number; ready: number }[];
  /** Idle servers of the current template, and of any. Absent unless a rollout is under way. */
  rollout?: { updated: number; total: number };
  obstacle?: string;
  autoscaler?: { name: string; desired: number; reason: string };
}

export interface NodeView {
  name: string;
  standing: string;
  matches: number;
  idle: number;
  heldBy: string;
}

export interface DeathView {
  namespace: string;
  name: string;
  uid: string;
  cause: string;
  details: string;
  wasInMatch: boolean;
  isFailure: boolean;
  endedAt: string;
}

export interface AllocationView {
  perSecond: number;
  refusedPerSecond: number;
  meanMs?: number;
  /** The bound that 99% kept within. */
  p99Ms?: number;
}

export interface Overview {
  api: string;
  sampleSeconds: number;
  totals: Counts;
  fleets: FleetView[];
  nodes: NodeView[];
  deaths: DeathView[];
  /** Absent if the allocators' metrics cannot be read. */
  allocation?: AllocationView;
  isStale: boolean;
}

export interface ServerRow {
  namespace: string;
  name: string;
  state: string;
  endpoint: string;
  node: string;
  createdAt: string;
}

export interface ServerPage {
  total: number;
  rows: ServerRow[];
}

export interface ServerDetail extends ServerRow {
  labels: [string, string][];
  tallies: { name: string; count: string; capacity: string }[];
  timeline: { at: string; text: string }[];
  waitingFor?: string;
}
