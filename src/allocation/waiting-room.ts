import { type Cancel, type Clock } from "../support/clock.ts";
import { mapValues, stringifyJson } from "../support/json.ts";
import type { Ticket } from "./ticket.ts";

/** In all namespaces together, and in any one, so that one tenant cannot take every place. */
export const WAITING_MAX = 20_000;
export const WAITING_PER_NAMESPACE_MAX = 10_000;

export interface WaitingRoomOptions {
  clock: Clock;
  /** Gives the ticket a server if there is one. */
  tryServe: (ticket: Ticket) => boolean;
  /** Its time is up, or its caller has left. */
  onGiveUp: (ticket: Ticket) => void;
  onChange: (ticket: Ticket, change: 1 | -1) => void;
}

interface Place {
  ticket: Ticket;
  /** Tickets that agree on it match the same servers. */
  wish: string;
  release: Cancel;
}

export function wishOf({ namespace, spec: { selectors, counters, lists } }: Ticket): string {
  const sizes = lists && mapValues(lists, ({ capacity, addValues }) => [capacity, addValues?.length]);
  return stringifyJson([namespace, selectors, counters, sizes]);
}

/** Requests without a match. Whatever comes free goes to the earliest that can use it, before any new request. */
export class WaitingRoom {
  readonly #queues = new Map<string, Set<Place>>();
  readonly #offered = new Set<string>();
  #size = 0;

  constructor(private readonly options: WaitingRoomOptions) {}

  /** Says whether there was room. */
  admit(ticket: Ticket): boolean {
    const { clock, onGiveUp, onChange } = this.options;
    const queue = this.#queues.get(ticket.namespace) ?? new Set<Place>();
    if (this.#size >= WAITING_MAX || queue.size >= WAITING_PER_NAMESPACE_MAX) return false;
    const giveUp = () => {
      this.#remove(place);
      onGiveUp(ticket);
    };
    const cancelTimer = clock.after(ticket.waitUntil - clock.now(), giveUp);
    ticket.call.signal.addEventListener("abort", giveUp);
    const release = () => {
      cancelTimer();
      ticket.call.signal.removeEventListener("abort", giveUp);
    };
    const place = { ticket, wish: wishOf(ticket), release };
    // One that has lost a race gets its old place back.
    const inOrder =
      ticket.lostRaces > 0 && [...queue, place].sort((a, b) => a.ticket.serial - b.ticket.serial);
    this.#queues.set(ticket.namespace, inOrder ? new Set(inOrder) : queue.add(place));
    this.#size++;
    onChange(ticket, 1);
    return true;
  }

  offer(namespace: string): void {
    if (!this.#queues.has(namespace) || this.#offered.has(namespace)) return;
    this.#offered.add(namespace);
    queueMicrotask(() => this.serveOffered(namespace));
  }

  serveOffered(namespace: string): void {
    if (!this.#offered.delete(namespace)) return;
    const unmet = new Set<string>();
    for (const place of this.#queues.get(namespace) ?? []) {
      if (unmet.has(place.wish)) continue;
      if (this.options.tryServe(place.ticket)) this.#remove(place);
      else unmet.add(place.wish);
    }
  }

  offerAll(): void {
    for (const namespace of this.#queues.keys()) this.offer(namespace);
  }

  /** Empties the room. */
  takeAll(): Ticket[] {
    const places = [...this.#queues.values()].flatMap((queue) => [...queue]);
    for (const place of places) this.#remove(place);
    return places.map(({ ticket }) => ticket);
  }

  #remove(place: Place): void {
    const queue = this.#queues.get(place.ticket.namespace);
    if (!queue?.delete(place)) return;
    if (queue.size === 0) this.#queues.delete(place.ticket.namespace);
    this.#size--;
    place.release();
    this.options.onChange(place.ticket, -1);
  }
}
