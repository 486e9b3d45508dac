import { keyOf } from "../../resources/meta.ts";
import { keyReused, type KeyRecord, KeyTaken } from "./key-record.ts";
import { Code, RpcError } from "../../rpc/status.ts";

const ROUNDS_MAX = 50;

/** Makes the repeats of a request that reach one process take turns, so that each finds what the last one stored. */
export function oneAtATime() {
  const lastInLine = new Map<string, { fingerprint: string; done: Promise<unknown> }>();

  /** `attempt` is run again whenever another process has got to the record first. */
  return async <T>({ ref, fingerprint }: KeyRecord<unknown>, attempt: () => Promise<T>): Promise<T> => {
    const key = keyOf(ref);
    const ahead = lastInLine.get(key);
    if (ahead && ahead.fingerprint !== fingerprint) throw keyReused();
    const result = (ahead?.done ?? Promise.resolve()).then(() => untilUncontested(attempt));
    const place = { fingerprint, done: result.catch(() => {}) };
    lastInLine.set(key, place);
    try {
      return await result;
    } finally {
      if (lastInLine.get(key) === place) lastInLine.delete(key);
    }
  };
}

async function untilUncontested<T>(attempt: () => Promise<T>): Promise<T> {
  for (let round = 0; round < ROUNDS_MAX; round++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof KeyTaken)) throw error;
    }
  }
  throw new RpcError(Code.Aborted, "other requests with this idempotency key keep getting ahead of this one");
}
