// `regatta sdk-server --test`: whether an SDK has made exactly the calls that it is expected to.
import type { GameServer } from "../../resources/gameserver.ts";
import type { CounterUpdateRequest } from "../generated/beta_pb.ts";

interface Request {
  value?: string;
  playerID?: string;
  counterUpdateRequest?: CounterUpdateRequest;
}

const SHORT_NAMES: Readonly<Record<string, string>> = {
  GetGameServer: "gameserver",
  WatchGameServer: "watch",
};
const PLAYER_ID = "1234";

export class CallChecklist {
  readonly #seen = new Set<string>();
  readonly #wrongValues: string[] = [];

  constructor(
    private readonly expected: string[],
    private readonly store: { server: GameServer },
  ) {}

  note(method: string, { value, playerID, counterUpdateRequest: update }: Request): void {
    const { uid, creationTimestamp } = this.store.server.metadata;
    if (method === "SetLabel") this.#require(method, value, String(Date.parse(creationTimestamp) / 1000));
    if (method === "SetAnnotation") this.#require(method, value, uid);
    if (playerID !== undefined) this.#require(method, playerID, PLAYER_ID);
    if (!update) this.#seen.add(SHORT_NAMES[method] ?? method.toLowerCase());
    if (update?.countDiff) this.#seen.add("updatecounter");
    if (update?.count !== undefined) this.#seen.add("setcountcounter");
    if (update?.capacity !== undefined) this.#seen.add("setcapacitycounter");
  }

  faults(): string[] {
    return [
      ...this.#wrongValues,
      ...this.expected.filter((name) => !this.#seen.has(name)).map((name) => `expected a call of ${name}`),
      ...[...this.#seen]
        .filter((name) => !this.expected.includes(name))
        .map((name) => `did not expect a call of ${name}`),
    ];
  }

  #require(method: string, given: string | undefined, wanted: string): void {
    if (given !== wanted) this.#wrongValues.push(`${method} got "${given}", not "${wanted}"`);
  }
}
