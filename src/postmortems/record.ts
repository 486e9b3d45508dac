// What is kept of a server after it has gone.
import type { Store } from "../control/store.ts";
import type { Lease } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Leases } from "../resources/kinds.ts";
import { Annotation, Label } from "../resources/names.ts";
import { type EndCause, endCauseOf, type State } from "../resources/states.ts";
import { timestamp } from "../support/clock.ts";
import { compare } from "../support/int64.ts";

export interface PostMortem {
  name: string;
  uid: string;
  fleet?: string;
  node?: string;
  cause: EndCause | "Deleted" | "Unknown";
  details: string;
  /** Its last live state. Allocated means that a match was in play. */
  lastState: State;
  createdAt: string;
  endedAt: string;
  /** Whether the game or its Pod failed. Only then is its log kept. */
  isFailure: boolean;
}

export const PAGE_LABEL = "regatta/post-mortems";
export const PAGE_ANNOTATION = "status.regatta/records";
const DETAILS_LENGTH_MAX = 300;

/** `after` is the first version that is not live, or undefined if the server has simply gone. */
export function causeOf(after: GameServer | undefined): PostMortem["cause"] {
  const given = after && endCauseOf(after);
  if (given) return given;
  // Agones' own sidecar gives no cause.
  if (after?.status.state === "Shutdown") return "Shutdown";
  return !after || after.metadata.deletionTimestamp ? "Deleted" : "Unknown";
}

export function postMortemOf(before: GameServer, after: GameServer | undefined, now: number): PostMortem {
  const { name, uid, labels, creationTimestamp } = before.metadata;
  const cause = causeOf(after);
  const details = after?.metadata.annotations?.[Annotation.endCause]?.slice(cause.length + 1).trim() ?? "";
  return {
    name,
    uid,
    fleet: labels?.[Label.fleet] || undefined,
    node: before.status.nodeName?.slice(0, 253) || undefined,
    cause,
    details: details.slice(0, DETAILS_LENGTH_MAX),
    lastState: before.status.state,
    createdAt: creationTimestamp,
    endedAt: timestamp(now),
    isFailure: after?.status.state === "Unhealthy" || after?.status.state === "Error",
  };
}

export function recordsIn({ metadata }: Lease): PostMortem[] {
  try {
    const records: unknown = JSON.parse(metadata.annotations?.[PAGE_ANNOTATION] ?? "[]");
    return Array.isArray(records) ? (records as PostMortem[]) : [];
  } catch {
    return [];
  }
}

/** Newest first. */
export async function readPostMortems(store: Pick<Store, "list">, namespace: string): Promise<PostMortem[]> {
  const { items } = await store.list(Leases, { namespace, labelSelector: PAGE_LABEL });
  return items
    .flatMap(recordsIn)
    .reverse()
    .sort((a, b) => compare(b.endedAt, a.endedAt));
}
