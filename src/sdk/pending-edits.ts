import type { GameServer } from "../resources/gameserver.ts";
import { RpcError } from "../rpc/status.ts";

/**
 * One SDK call as a pure change, which refuses by throwing. It is run again on each newer version of the
 * server until it is stored. `isPromised` says that the game has been told that it succeeded.
 */
export type Edit = (server: GameServer, isPromised: boolean) => GameServer;

export interface Entry {
  readonly sequence: number;
  readonly key: string | number;
  readonly edit: Edit;
  /** What the edit made of the server when it was last run. */
  outcome: GameServer | RpcError;
  /** Present while the game waits for an answer. */
  answer?: (outcome: GameServer | RpcError) => void;
}

/** The edits that are not yet known to be stored, in call order, and what they make of the stored server. */
export class PendingEdits {
  #stored: GameServer;
  #view: GameServer;
  #lastSequence = 0;
  readonly #entries = new Map<Entry["key"], Entry>();

  constructor(stored: GameServer) {
    this.#stored = this.#view = stored;
  }

  get stored(): GameServer {
    return this.#stored;
  }

  /** The server as it will be once everything is stored. */
  get view(): GameServer {
    return this.#view;
  }

  get size(): number {
    return this.#entries.size;
  }

  entries(): Entry[] {
    return [...this.#entries.values()];
  }

  /** Adds an edit whose caller waits. Even a refusal is kept, since a newer version may overturn it. */
  propose(edit: Edit, answer: Entry["answer"]): Entry {
    return this.#add({ edit, answer, outcome: attempt(edit, this.#view, false) });
  }

  /** Adds an edit that is answered now, or throws. It replaces a pending one with the same `key`. */
  promise(edit: Edit, key?: string): Entry {
    return this.#add({ edit, outcome: edit(this.#view, false) }, key);
  }

  /** Only for an entry that is stored or refused, or just before `rebase`. */
  remove({ key }: Entry): void {
    this.#entries.delete(key);
  }

  rebase(stored: GameServer): void {
    this.#stored = this.#view = stored;
    for (const entry of this.#entries.values()) {
      entry.outcome = attempt(entry.edit, this.#view, !entry.answer);
      this.#advance(entry);
    }
  }

  #add(fields: Omit<Entry, "sequence" | "key">, key?: string): Entry {
    const sequence = ++this.#lastSequence;
    const entry = { ...fields, sequence, key: key ?? sequence };
    this.#entries.delete(entry.key);
    this.#entries.set(entry.key, entry);
    this.#advance(entry);
    return entry;
  }

  #advance({ outcome }: Entry): void {
    if (!(outcome instanceof RpcError)) this.#view = outcome;
  }
}

function attempt(edit: Edit, server: GameServer, isPromised: boolean): Entry["outcome"] {
  try {
    return edit(server, isPromised);
  } catch (error) {
    return RpcError.from(error);
  }
}
