import { randomUUID } from "node:crypto";
import type { Listing } from "../../control/store.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { badRequest, expired } from "../../resources/refusals.ts";

export interface Page extends Listing<KubeObject> {
  continue?: string;
  remainingItemCount?: number;
}

const LISTINGS_MAX = 64;
const LISTING_LIFETIME_MS = 5 * 60_000;

/** Keeps a listing while it is read in pages, so that together they show one moment. */
export class Pager {
  readonly #listings = new Map<
    string,
    { subject: string; listing: Listing<KubeObject>; timer: NodeJS.Timeout }
  >();

  /** `subject` says what was listed, and the later pages must be asked for with the same. */
  first(subject: string, listing: Listing<KubeObject>, limit: number): Page {
    if (listing.items.length <= limit) return listing;
    const [oldest = ""] = this.#listings.keys();
    if (this.#listings.size >= LISTINGS_MAX) this.#forget(oldest);
    const id = randomUUID();
    const timer = setTimeout(() => this.#forget(id), LISTING_LIFETIME_MS).unref();
    this.#listings.set(id, { subject, listing, timer });
    return this.next(subject, `${id}.0`, limit);
  }

  next(subject: string, token: string, limit: number): Page {
    const [, id = "", offset] = /^([\da-f-]{36})\.(\d{1,9})$/.exec(token) ?? [];
    const kept = this.#listings.get(id);
    if (!id || (kept && kept.subject !== subject)) throw badRequest("the continue token is not of this list");
    if (!kept) throw expired("the continue token has expired; start the list again");
    const { items, resourceVersion } = kept.listing;
    const end = Number(offset) + limit;
    const page = { items: items.slice(Number(offset), end), resourceVersion };
    if (end < items.length)
      return { ...page, continue: `${id}.${end}`, remainingItemCount: items.length - end };
    this.#forget(id);
    return page;
  }

  #forget(id: string): void {
    clearTimeout(this.#listings.get(id)?.timer);
    this.#listings.delete(id);
  }
}
