// Hands out this cluster's servers, in the order in which requests arrive.
import type { Context } from "../control/context.ts";
import { telemetry } from "../control/telemetry.ts";
import type { AllocationStatus, GameServerAllocation } from "../resources/allocation.ts";
import { FleetAutoscalers, Fleets, GameServers, Nodes } from "../resources/kinds.ts";
import { REQUEST_OPTIONS } from "../resources/known-options.ts";
import { standingOf } from "../resources/node-standing.ts";
import { optionOf } from "../resources/options.ts";
import type { Call } from "../rpc/call.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { deferred } from "../support/deferred.ts";
import { type Allocate, outcomeOf, refused } from "./allocate.ts";
import { DemandReporter } from "./demand.ts";
import { withIdempotency } from "./keys/idempotency.ts";
import { withLoadLimit } from "./load-limit.ts";
import { explainMiss } from "./selection/explain.ts";
import { Pool } from "./selection/pool.ts";
import type { Pledge, Ticket } from "./ticket.ts";
import { WaitingRoom, wishOf } from "./waiting-room.ts";
import { Writer } from "./writer.ts";

export interface AllocatorOptions {
  /** How far the cache may be behind a store in another process. A request with no match waits this long. */
  watchLagMs?: number;
  /** Default: no limit, for a store that commits all that it has together. */
  writesInFlightMax?: number;
}

const LOST_RACES_MAX = 20;
/** Explaining goes over a fleet's servers, so under a flood of refusals an explanation is used for this long. */
const EXPLANATION_MS = 100;

export const callerLeft = () => new RpcError(Code.DeadlineExceeded, "the caller has left");

/** Resolves once it knows every server. The context's signal stops it. */
export async function startAllocator(context: Context, options: AllocatorOptions = {}): Promise<Allocate> {
  await context.synced(GameServers, Nodes, Fleets, FleetAutoscalers);
  const allocator = new Allocator(context, options);
  const allocate = withIdempotency(context, (request, call, pledge) =>
    allocator.allocate(request, call, pledge),
  );
  return withLoadLimit(allocate, () => allocator.backlogMs);
}

class Allocator {
  readonly #pool: Pool;
  readonly #writer: Writer;
  readonly #waiting: WaitingRoom;
  readonly #demand: DemandReporter;

  #serial = 0;
  #explanations = { until: 0, byWish: new Map<string, string>() };

  constructor(
    private readonly context: Context,
    private readonly options: AllocatorOptions,
  ) {
    const pool = (this.#pool = new Pool(context.random));
    this.#demand = new DemandReporter(context);
    this.#waiting = new WaitingRoom({
      clock: context.clock,
      tryServe: (ticket) => this.#tryServe(ticket),
      onGiveUp: (ticket) => this.#refuse(ticket),
      onChange: (ticket, change) => this.#demand.noteWaiting(ticket, change),
    });
    context.mirror(Nodes).subscribe((before, after, { metadata }) => {
      pool.setNode(metadata.name, after && standingOf(after));
      if (standingOf(before) !== standingOf(after)) this.#waiting.offerAll();
    });
    this.#writer = new Writer(context, {
      pool,
      writesInFlightMax: options.writesInFlightMax ?? Infinity,
      retry: (ticket) => this.#dispatch(ticket),
      onOffer: (namespace) => this.#waiting.offer(namespace),
    });
    context.signal.addEventListener("abort", () =>
      this.#waiting.takeAll().forEach((ticket) => this.#dispatch(ticket)),
    );
  }

  get backlogMs(): number {
    return this.#writer.backlogMs;
  }

  async allocate({ metadata: { namespace = "" }, spec }: GameServerAllocation, call: Call, pledge?: Pledge) {
    const waitMs = optionOf(REQUEST_OPTIONS, "regatta/wait", spec.metadata?.annotations) ?? 0;
    const waitUntil = this.context.clock.now() + Math.max(waitMs, this.options.watchLagMs ?? 0);
    const { promise, resolve, reject } = deferred<AllocationStatus>();
    const ticket = {
      namespace,
      spec,
      call,
      pledge,
      waitUntil,
      isDemand: waitMs > 0,
      lostRaces: 0,
      serial: this.#serial++,
      resolve,
      reject,
    };
    this.#waiting.serveOffered(namespace);
    this.#dispatch(ticket);
    const status = await promise;
    if (ticket.lostRaces > 0)
      telemetry.allocationRetries.publish({ ...outcomeOf(spec, status), retries: ticket.lostRaces });
    return status;
  }

  #dispatch(ticket: Ticket): void {
    const { clock, signal } = this.context;
    if (signal.aborted) ticket.reject(new RpcError(Code.Unavailable, "the allocator is stopping"));
    else if (ticket.call.isCancelled) ticket.reject(callerLeft());
    else if (ticket.lostRaces >= LOST_RACES_MAX) {
      ticket.resolve(
        refused("Contention", `too many concurrent requests: lost ${LOST_RACES_MAX} races for a server`),
      );
    } else if (this.#tryServe(ticket)) return;
    else if (ticket.waitUntil <= clock.now()) this.#refuse(ticket);
    else if (!this.#waiting.admit(ticket)) this.#refuse(ticket, "; too many requests wait already");
  }

  #tryServe(ticket: Ticket): boolean {
    const server = this.#pool.pick(ticket.namespace, ticket.spec);
    if (server) this.#writer.book(ticket, server);
    return server !== undefined;
  }

  #refuse(ticket: Ticket, more = ""): void {
    if (ticket.call.isCancelled) return ticket.reject(callerLeft());
    this.#demand.noteRefusal(ticket);
    ticket.resolve(refused("UnAllocated", this.#explain(ticket) + more));
  }

  #explain(ticket: Ticket): string {
    const now = this.context.clock.now();
    if (Math.abs(this.#explanations.until - now) > EXPLANATION_MS || now > this.#explanations.until) {
      this.#explanations = { until: now + EXPLANATION_MS, byWish: new Map() };
    }
    const { byWish } = this.#explanations;
    const wish = wishOf(ticket);
    const text =
      byWish.get(wish) ?? explainMiss(this.#pool, this.context.mirror(Fleets), ticket.namespace, ticket.spec);
    byWish.set(wish, text);
    return text;
  }
}
