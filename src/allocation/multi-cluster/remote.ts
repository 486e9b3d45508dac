// Asking another cluster's allocator.
import type { Context } from "../../control/context.ts";
import type { AllocationStatus, GameServerAllocation } from "../../resources/allocation.ts";
import { Secrets } from "../../resources/kinds.ts";
import type { Call } from "../../rpc/call.ts";
import { callUnary, UnansweredError } from "../../rpc/grpc-client.ts";
import { type ClientTls, Sessions } from "../../rpc/sessions.ts";
import { Code, RpcError } from "../../rpc/status.ts";
import { backoffMs, sleep } from "../../support/clock.ts";
import { messageOf } from "../../support/log.ts";
import { refused } from "../allocate.ts";
import { requestFromSpec, statusFromResponse } from "../fronts/proto.ts";
import { AllocationService } from "../generated/allocation_pb.ts";
import { idempotencyKeyOf } from "../keys/key-record.ts";
import { NO_MATCH } from "../selection/explain.ts";
import type { Connection } from "./order.ts";

export interface RemoteLimits {
  callTimeoutMs: number;
  clusterTimeoutMs: number;
}

/** The cluster may hold a server for this request, so no other cluster may be asked for one. */
export class OutcomeUnknown extends RpcError {}

const ROUNDS_MAX = 7;
const PAUSE_FIRST_MS = 100;
/** Asking again cannot change these. */
const FINAL_CODES = new Set<number>([422, Code.InvalidArgument, Code.FailedPrecondition]);
/** With these a peer says that it does not know what became of the request. */
const DOUBTFUL_CODES = new Set<number>([Code.Unavailable, Code.DeadlineExceeded]);

const withPort = (endpoint: string) => (/:\d+$/.test(endpoint) ? endpoint : `${endpoint}:443`);

export class RemoteClusters {
  readonly #sessions: Sessions;

  constructor(
    private readonly context: Context,
    private readonly limits: RemoteLimits,
  ) {
    this.#sessions = new Sessions(context.signal);
  }

  async allocate(
    connection: Connection,
    request: GameServerAllocation,
    call: Call,
  ): Promise<AllocationStatus> {
    const { clock } = this.context;
    const tls = await this.#tlsFor(connection, request.metadata.namespace);
    const message = requestFromSpec(connection.namespace, request.spec);
    const deadline = clock.now() + this.limits.clusterTimeoutMs;
    let failure = new RpcError(Code.DeadlineExceeded, "the time for this cluster ran out");
    let isInDoubt = false;

    for (let round = 1; round <= ROUNDS_MAX && clock.now() < deadline && !call.isCancelled; round++) {
      for (const endpoint of (connection.allocationEndpoints ?? []).map(withPort)) {
        const timeoutMs = Math.min(this.limits.callTimeoutMs, deadline - clock.now());
        if (timeoutMs <= 0 || call.isCancelled) break;
        try {
          const session = this.#sessions.to(endpoint, tls);
          const response = await callUnary(session, AllocationService.method.allocate, message, {
            timeoutMs,
            signal: call.signal,
          });
          return response.gameServerName
            ? statusFromResponse(response, endpoint)
            : refused("UnAllocated", NO_MATCH);
        } catch (error) {
          const { code, message: text } = RpcError.from(error);
          if (code === Code.ResourceExhausted || text.startsWith(NO_MATCH))
            return refused("UnAllocated", `${text} (at ${endpoint})`);
          failure = new RpcError(code, `${endpoint}: ${text}`);
          if (FINAL_CODES.has(code)) throw failure;
          isInDoubt ||= error instanceof UnansweredError ? error.wasSent : DOUBTFUL_CODES.has(code);
          // Without a key, a second call could take a second server.
          if (isInDoubt && idempotencyKeyOf(request) === undefined)
            throw new OutcomeUnknown(code, failure.message);
        }
      }
      if (round < ROUNDS_MAX)
        await sleep(clock, backoffMs(round, PAUSE_FIRST_MS, deadline - clock.now()), call.signal);
    }
    throw isInDoubt ? new OutcomeUnknown(failure.code, failure.message) : failure;
  }

  async #tlsFor(
    { secretName = "", serverCa }: Connection,
    namespace: string | undefined,
  ): Promise<ClientTls> {
    const fault = (why: string) =>
      new RpcError(Code.Unknown, `Secret "${secretName}" of an allocation policy: ${why}`);
    const { data } = await this.context.store.get(Secrets, { namespace, name: secretName }).catch((error) => {
      throw fault(messageOf(error));
    });
    const decoded = (base64: string | null | undefined) => Buffer.from(base64 ?? "", "base64").toString();
    const [cert, key] = [decoded(data?.["tls.crt"]), decoded(data?.["tls.key"])];
    if (!cert || !key) throw fault("it needs both tls.crt and tls.key");
    const roots = [decoded(serverCa), decoded(data?.["ca.crt"])].filter(Boolean);
    return { cert, key, ca: roots.length > 0 ? roots.join("\n") : undefined };
  }
}
