// What a webhook or a Wasm module is asked, and how its reply is read.
import { randomUUID } from "node:crypto";
import type { Gates } from "../resources/gates.ts";
import { isRecord, stringifyJson, unlessEmpty } from "../support/json.ts";
import { type Answer, type Load, REPLICAS_MAX } from "./decision.ts";

export const REPLY_BYTES_MAX = 1024 * 1024;

export function reviewRequest({ fleet, waiting }: Load, gates: Gates): string {
  const { metadata, status } = fleet;
  const { name, namespace, labels, annotations } = metadata;
  const request = {
    uid: randomUUID(),
    name,
    namespace,
    ...(gates.FleetAutoscaleRequestMetaData && {
      labels: unlessEmpty(labels),
      annotations: unlessEmpty(annotations),
    }),
    status: {
      replicas: status?.replicas ?? 0,
      readyReplicas: status?.readyReplicas ?? 0,
      reservedReplicas: status?.reservedReplicas ?? 0,
      allocatedReplicas: status?.allocatedReplicas ?? 0,
      allocations: status?.allocations ?? 0,
      players: unlessEmpty(status?.players),
      counters: unlessEmpty(status?.counters),
      lists: unlessEmpty(status?.lists),
    },
    waitingRequests: waiting || undefined,
  };
  return stringifyJson({ request, response: null });
}

/** Errors never quote the reply: they are shown to people who may have no right to read from that address. */
export function readReview(reply: string, from: string): Answer {
  const response = member(parseReply(reply, from), "response");
  if (!isRecord(response)) throw new Error(`${from} answered without a "response" object`);
  const scale = member(response, "scale") ?? false;
  if (typeof scale !== "boolean")
    throw new Error(`${from} answered with a "scale" that is not true or false`);
  if (!scale) return { kind: "keep", reason: `${from} asked for no change` };

  const replicas = member(response, "replicas");
  if (
    typeof replicas !== "number" ||
    !Number.isInteger(replicas) ||
    replicas < 0 ||
    replicas > REPLICAS_MAX
  ) {
    throw new Error(`${from} asked to scale without a "replicas" from 0 to ${REPLICAS_MAX}`);
  }
  return { kind: "size", replicas, reason: `${from} asked for ${replicas}` };
}

function parseReply(reply: string, from: string): unknown {
  try {
    return JSON.parse(reply);
  } catch {
    throw new Error(`${from} did not answer with JSON`);
  }
}

/** Keys match whatever their case, as they do for Agones. */
function member(value: unknown, key: string): unknown {
  return isRecord(value)
    ? Object.entries(value).findLast(([given]) => given.toLowerCase() === key)?.[1]
    : undefined;
}
