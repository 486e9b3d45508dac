// GameServerAllocation as a resource, for the aggregated API and the single machine's alike.
import { admitAllocation } from "../../resources/allocation-rules.ts";
import type { GameServerAllocation } from "../../resources/allocation.ts";
import { badRequest } from "../../resources/refusals.ts";
import type { Settings } from "../../resources/settings.ts";
import type { Call } from "../../rpc/call.ts";
import { timestamp } from "../../support/clock.ts";
import { isRecord } from "../../support/json.ts";
import { type Allocate, refused } from "../allocate.ts";

export interface ApiAllocation {
  allocate: Allocate;
  settings: Settings;
  /** The path's, which overrides the body's. */
  namespace: string;
  body: unknown;
  dryRun: boolean;
}

/** The body of a 201 reply. */
export async function answerAllocation(given: ApiAllocation, call: Call): Promise<GameServerAllocation> {
  const { allocate, settings, namespace, body, dryRun } = given;
  if (!isRecord(body)) throw badRequest("the body must be a GameServerAllocation");
  const request = admitAllocation(body, namespace, settings);
  const status = dryRun ? refused("UnAllocated", "a dry run takes no server") : await allocate(request, call);
  const name = status.gameServerName || request.metadata.name;
  return {
    ...request,
    metadata: { ...request.metadata, name, creationTimestamp: timestamp(Date.now()) },
    status,
  };
}
