// Stores allocations. A request takes effect in the pool at once, so the next one already sees it. Each server has
// one write in flight at most, and whatever lands on it meanwhile goes out together in the next.
import type { Context } from "../control/context.ts";
import { normal, type Recorder } from "../control/events.ts";
import type { Mirror } from "../control/mirror.ts";
import { WriteSlots } from "../control/write-slots.ts";
import { ApiError, isConflict, isNotFound } from "../resources/api-error.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers } from "../resources/kinds.ts";
import { keyOf } from "../resources/meta.ts";
import { Annotation } from "../resources/names.ts";
import { allocationStamp } from "../resources/states.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { backoffMs, sleep } from "../support/clock.ts";
import { messageOf } from "../support/log.ts";
import { allocated, answerFrom } from "./apply.ts";
import { holdsReceipt } from "./keys/receipts.ts";
import type { Pool } from "./selection/pool.ts";
import type { Ticket } from "./ticket.ts";

const DOUBT_ATTEMPTS = 6;
const DOUBT_RETRY_FIRST_MS = 50;
const DOUBT_RETRY_MAX_MS = 1000;

interface Booking {
  ticket: Ticket;
  /** The server with this allocation and all before it. */
  result: GameServer;
}

/** `lost`: somebody else changed the server first. `gone`: and there is no such server any more. */
type Verdict = "stored" | "lost" | "gone";

export interface WriterOptions {
  pool: Pool;
  writesInFlightMax: number;
  /** Takes back a ticket that has no server after all. */
  retry(ticket: Ticket): void;
  /** A server may have become a match for something. */
  onOffer(namespace: string): void;
}

export class Writer {
  readonly #servers: Mirror<GameServer>;
  readonly #record: Recorder;
  readonly #slots: WriteSlots;
  /** For each server that is being written, what waits for the next write. */
  readonly #lanes = new Map<string, Booking[]>();

  constructor(
    private readonly context: Context,
    private readonly options: WriterOptions,
  ) {
    this.#servers = context.mirror(GameServers);
    this.#record = context.events.recorder("GameServerAllocation-Allocator");
    this.#slots = new WriteSlots(context.clock, options.writesInFlightMax);
    this.#servers.subscribe((_before, after, { metadata }) => {
      const key = keyOf(metadata);
      if (this.#lanes.has(key)) return;
      options.pool.set(key, after);
      if (after?.status.state === "Ready" || after?.status.state === "Allocated")
        options.onOffer(metadata.namespace ?? "");
    });
  }

  get backlogMs(): number {
    return this.#slots.backlogMs;
  }

  /** `server` is the pool's own version. */
  book(ticket: Ticket, server: GameServer): void {
    const key = keyOf(server.metadata);
    const marks = { stamp: allocationStamp(this.context.clock.now()), receipt: ticket.pledge?.receipt };
    const booking = { ticket, result: allocated(server, ticket.spec, marks) };
    this.options.pool.set(key, booking.result);
    const lane = this.#lanes.get(key);
    if (lane) lane.push(booking);
    else {
      this.#lanes.set(key, [booking]);
      queueMicrotask(() => void this.#slots.run(() => this.#flush(key, server)));
    }
    this.options.onOffer(ticket.namespace);
  }

  async #flush(key: string, base: GameServer): Promise<void> {
    const batch = this.#lanes.get(key)?.splice(0) ?? [];
    let unserved = batch.map(({ ticket }) => ticket);
    let verdict: Verdict | undefined;
    // A ticket that drops out is part of every later result, so the rest have to be booked again.
    const isWhole = () => unserved.length === batch.length && !unserved.some(({ call }) => call.isCancelled);
    try {
      if (isWhole() && unserved.some(({ pledge }) => pledge)) unserved = await announced(unserved, base);
      if (isWhole()) verdict = await this.#store(base, batch);
      if (verdict === "stored") for (const { ticket, result } of batch) ticket.resolve(answerFrom(result));
      else if (verdict) for (const ticket of unserved) ticket.lostRaces++;
    } catch (error) {
      for (const ticket of unserved.splice(0)) ticket.reject(error);
    }
    if (verdict === "stored" && base.status.state === "Ready")
      this.#record(base, normal("Allocated", "Allocated"));

    const waiting = this.#lanes.get(key)?.map(({ ticket }) => ticket) ?? [];
    this.#lanes.delete(key);
    const cached = this.#servers.get(key);
    const isGone = verdict === "gone" && cached?.metadata.uid === base.metadata.uid;
    this.options.pool.set(key, isGone ? undefined : cached);
    for (const ticket of verdict === "stored" ? waiting : [...unserved, ...waiting])
      this.options.retry(ticket);
    this.options.onOffer(base.metadata.namespace ?? "");
  }

  /** An unanswered write is sent again. Its guard lets one copy land at most. */
  async #store(base: GameServer, batch: Booking[]): Promise<Verdict> {
    const { clock, signal } = this.context;
    let doubt: unknown;
    for (let attempt = 1; attempt <= DOUBT_ATTEMPTS && !signal.aborted; attempt++) {
      try {
        await this.#servers.update(batch.at(-1)?.result ?? base);
        return "stored";
      } catch (error) {
        if (isNotFound(error)) return "gone";
        if (isConflict(error)) {
          const verdict = await this.#afterConflict(base, batch, doubt !== undefined).catch(() => undefined);
          if (verdict === "unknown") break;
          if (verdict) return verdict;
        } else if (doubt === undefined && error instanceof ApiError && error.code < 500) throw refusal(error);
        doubt = error;
      }
      await sleep(clock, backoffMs(attempt, DOUBT_RETRY_FIRST_MS, DOUBT_RETRY_MAX_MS), signal);
    }
    throw new RpcError(
      Code.Unavailable,
      `the store did not confirm the allocation: ${messageOf(doubt ?? "stopping")}`,
    );
  }

  async #afterConflict(base: GameServer, batch: Booking[], isInDoubt: boolean): Promise<Verdict | "unknown"> {
    const cached = this.#servers.get(keyOf(base.metadata));
    const isCacheAhead = cached && cached.metadata.resourceVersion !== base.metadata.resourceVersion;
    const current = isCacheAhead && !isInDoubt ? cached : await this.#servers.fetch(base.metadata);
    if (!current) return "gone";
    return isInDoubt ? fateOf(batch, base, current) : "lost";
  }
}

/** Whether an unanswered write has landed. A later allocation overwrites its stamp, but not a receipt. */
function fateOf(batch: Booking[], base: GameServer, current: GameServer): Verdict | "unknown" {
  const stampOf = ({ metadata }: GameServer) => metadata.annotations?.[Annotation.lastAllocated];
  if (stampOf(current) === stampOf(base)) return "lost";
  if (batch.some(({ result }) => stampOf(result) === stampOf(current))) return "stored";
  const receipt = batch.find(({ ticket }) => ticket.pledge)?.ticket.pledge?.receipt;
  if (!receipt) return "unknown";
  return holdsReceipt(current, receipt) ? "stored" : "lost";
}

/** The tickets that may go ahead. The others are rejected. */
async function announced(tickets: Ticket[], base: GameServer): Promise<Ticket[]> {
  const outcomes = await Promise.allSettled(tickets.map(async ({ pledge }) => pledge?.announce(base)));
  return tickets.filter((ticket, i) => {
    const outcome = outcomes[i];
    if (outcome?.status === "rejected") ticket.reject(outcome.reason);
    return outcome?.status === "fulfilled";
  });
}

function refusal({ code, message }: ApiError): RpcError {
  return new RpcError(
    code === 429 ? Code.Unavailable : Code.Unknown,
    `the store refused the allocation: ${message}`,
  );
}
