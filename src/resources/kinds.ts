// Where each kind lives in the API. Only types are imported, so the sidecar pays for no schema.
import type { AllocationPolicy } from "./allocation-policy.ts";
import type { FleetAutoscaler } from "./autoscaler.ts";
import type { Event, Lease, Namespace, Node, Pod, Secret } from "./core.ts";
import type { Fleet, GameServerSet } from "./fleet.ts";
import type { GameServer } from "./gameserver.ts";
import type { KubeObject } from "./meta.ts";

export interface Kind<T extends KubeObject = KubeObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
  readonly namespaced: boolean;
  /** Whether status is a subresource, which a plain write leaves alone. */
  readonly statusSubresource: boolean;
  /** Never set: it ties the descriptor to its objects' type. */
  readonly object?: T;
}

export function defineKind<T extends KubeObject>(
  apiVersion: string,
  kind: string,
  traits: Partial<Omit<Kind, "apiVersion" | "kind" | "object">> = {},
): Kind<T> {
  const plural = `${kind.toLowerCase()}s`;
  return { apiVersion, kind, plural, shortNames: [], namespaced: true, statusSubresource: false, ...traits };
}

export const GameServers = defineKind<GameServer>("agones.dev/v1", "GameServer", { shortNames: ["gs"] });
export const GameServerSets = defineKind<GameServerSet>("agones.dev/v1", "GameServerSet", {
  shortNames: ["gss", "gsset"],
  statusSubresource: true,
});
export const Fleets = defineKind<Fleet>("agones.dev/v1", "Fleet", {
  shortNames: ["flt"],
  statusSubresource: true,
});
export const FleetAutoscalers = defineKind<FleetAutoscaler>("autoscaling.agones.dev/v1", "FleetAutoscaler", {
  shortNames: ["fas"],
  statusSubresource: true,
});
export const AllocationPolicies = defineKind<AllocationPolicy>(
  "multicluster.agones.dev/v1",
  "GameServerAllocationPolicy",
  { plural: "gameserverallocationpolicies", shortNames: ["gsap"] },
);
/** Create only, and never stored: the reply is the result. */
export const Allocations = defineKind("allocation.agones.dev/v1", "GameServerAllocation", {
  shortNames: ["gsa"],
});

export const Pods = defineKind<Pod>("v1", "Pod", { shortNames: ["po"], statusSubresource: true });
export const Nodes = defineKind<Node>("v1", "Node", {
  shortNames: ["no"],
  namespaced: false,
  statusSubresource: true,
});
export const Namespaces = defineKind<Namespace>("v1", "Namespace", {
  shortNames: ["ns"],
  namespaced: false,
  statusSubresource: true,
});
export const Events = defineKind<Event>("v1", "Event", { shortNames: ["ev"] });
export const Secrets = defineKind<Secret>("v1", "Secret");
export const Leases = defineKind<Lease>("coordination.k8s.io/v1", "Lease");

/** `""` for Kubernetes' core group. */
export function groupOf({ apiVersion }: Pick<Kind, "apiVersion">): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

export function typeOf({ apiVersion, kind }: Kind): { apiVersion: string; kind: string } {
  return { apiVersion, kind };
}
