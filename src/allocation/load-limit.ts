// Refuses at once what would otherwise wait for longer than any caller does.
import { Code, RpcError } from "../rpc/status.ts";
import type { Allocate } from "./allocate.ts";

/** Requests under way, those that wait for a match included. */
export const REQUESTS_MAX = 30_000;
export const BACKLOG_MS_MAX = 5000;

/** `backlogMs` says how long the oldest allocation has been waiting for its write to begin. */
export function withLoadLimit(allocate: Allocate, backlogMs: () => number): Allocate {
  const overloaded = (why: string) => new RpcError(Code.Unavailable, `the allocator is overloaded: ${why}`);
  let underWay = 0;
  return async (request, call) => {
    if (underWay >= REQUESTS_MAX) throw overloaded(`${REQUESTS_MAX} requests are already under way`);
    if (backlogMs() > BACKLOG_MS_MAX) throw overloaded(`the store is over ${BACKLOG_MS_MAX / 1000} s behind`);
    underWay++;
    try {
      return await allocate(request, call);
    } finally {
      underWay--;
    }
  };
}
