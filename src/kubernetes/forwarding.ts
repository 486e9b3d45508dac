// One allocator replica is the writer, and the others pass their requests to it, so that replicas do not race for
// the same servers. That is only for speed: with no writer in reach, each replica allocates by itself.
import type { Allocate } from "../allocation/allocate.ts";
import { idempotencyKeyOf } from "../allocation/keys/key-record.ts";
import type { AllocationStatus, GameServerAllocation } from "../resources/allocation.ts";
import { REQUEST_OPTIONS } from "../resources/known-options.ts";
import { optionOf } from "../resources/options.ts";
import { BODY_BYTES_MAX } from "../resources/request-body.ts";
import { callUnary, UnansweredError } from "../rpc/grpc-client.ts";
import { grpcHandler, type StreamHandler, unary } from "../rpc/grpc-server.ts";
import type { ClientTls, Sessions } from "../rpc/sessions.ts";
import { parseJson, stringifyJson } from "../support/json.ts";
import { Writer } from "./generated/peer_pb.ts";

export interface ForwardingOptions {
  local: Allocate;
  sessions: Sessions;
  /** The writer's `host:port` and the credential for it, unless this replica is the writer or there is none. */
  writer: () => { endpoint: string; tls: ClientTls } | undefined;
}

/** Longer than the writer can take to find out what became of a write, or to go through several clusters. */
const ANSWER_TIMEOUT_MS = 120_000;
const SHUN_MS = 2000;

export function forwarding({ local, sessions, writer }: ForwardingOptions): Allocate {
  let unreachable = { endpoint: "", until: 0 };
  return async (request, call) => {
    const target = writer();
    if (!target || (target.endpoint === unreachable.endpoint && performance.now() < unreachable.until))
      return local(request, call);
    const timeoutMs =
      ANSWER_TIMEOUT_MS +
      (optionOf(REQUEST_OPTIONS, "regatta/wait", request.spec.metadata?.annotations) ?? 0);
    try {
      const session = sessions.to(target.endpoint, target.tls);
      const { json } = await callUnary(
        session,
        Writer.method.allocate,
        { json: stringifyJson(request) },
        { timeoutMs, signal: call.signal },
      );
      return parseJson(json) as AllocationStatus;
    } catch (error) {
      if (!(error instanceof UnansweredError) || call.isCancelled) throw error;
      unreachable = { endpoint: target.endpoint, until: performance.now() + SHUN_MS };
      // The writer may have taken a server already. Only a key makes a second try safe.
      if (error.wasSent && idempotencyKeyOf(request) === undefined) throw error;
      return local(request, call);
    }
  };
}

/** Peers are known by their certificate, and send only what they have admitted. */
export function peerService(local: Allocate): StreamHandler {
  const allocate = unary(Writer.method.allocate, async ({ json }, call) => ({
    json: stringifyJson(await local(parseJson(json) as GameServerAllocation, call)),
  }));
  return grpcHandler([allocate], 2 * BODY_BYTES_MAX);
}
