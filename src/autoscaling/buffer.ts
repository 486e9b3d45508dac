import type { BufferPolicy } from "../resources/autoscaler.ts";
import { parsePercent } from "../resources/percent.ts";
import type { Evaluate, Load, Size } from "./decision.ts";

export const divideUp = (dividend: bigint, divisor: bigint) => (dividend + divisor - 1n) / divisor;

/** The room to keep beyond what is used. A percentage is a share of the whole, the buffer included. */
export function bufferFor(used: bigint, bufferSize: number | string): bigint {
  if (typeof bufferSize === "number") return BigInt(bufferSize);
  const percent = parsePercent(bufferSize);
  if (percent === undefined) throw new Error(`bufferSize "${bufferSize}" is not from 1% to 99%`);
  return divideUp(100n * used, BigInt(100 - percent)) - used;
}

export function sizeForBuffer(
  { bufferSize, minReplicas = 0, maxReplicas }: BufferPolicy,
  { fleet, waiting }: Load,
): Size {
  const allocated = fleet.status?.allocatedReplicas ?? 0;
  const used = allocated + waiting;
  const replicas = used + Number(bufferFor(BigInt(used), bufferSize));
  const reason = `${allocated} Allocated${waiting ? `, ${waiting} waiting` : ""} and a buffer of ${bufferSize}`;
  if (replicas < minReplicas) {
    return { replicas: minReplicas, limit: "minimum", reason: `${reason}, raised to minReplicas` };
  }
  if (replicas > maxReplicas) {
    return { replicas: maxReplicas, limit: "maximum", reason: `${reason}, cut to maxReplicas` };
  }
  return { replicas, reason };
}

export function bufferPolicy(policy: BufferPolicy): Evaluate {
  const refill = (load: Load) => sizeForBuffer(policy, load);
  return (view) => ({ kind: "size", ...refill(view), refill });
}
