import type { GameServer } from "../resources/gameserver.ts";
import { endCauseOf, ended, isInUse, isLive } from "../resources/states.ts";
import type { Cancel, Clock } from "../support/clock.ts";
import type { Edit } from "./pending-edits.ts";

export interface HealthOptions {
  clock: Clock;
  /** Whether the game's silence may be our own doing. */
  isExcused: () => boolean;
  /** Called at each check from the threshold on, with the edit that ends the server. */
  onFailure: (edit: Edit) => void;
}

interface Rules {
  initialDelayMs: number;
  periodMs: number;
  failureThreshold: number;
}

/** A check that runs this much too late follows a stall, which may have held up the game or its pings too. */
const STALL_MS = 500;

export function hasMissedPings(server: GameServer): boolean {
  return server.status.state === "Unhealthy" && endCauseOf(server) === "MissedPings";
}

/** Counts the periods that pass without a ping. It counts checks, not time, so no pause of ours adds up. */
export class HealthMonitor {
  #lastPingAt: number;
  #failures = 0;
  #hasBeenPinged = false;
  #isRestart = false;
  #rules: Rules | undefined;
  #trigger: "probe" | "start" | undefined;
  #cancel: Cancel | undefined;

  constructor(private readonly options: HealthOptions) {
    this.#lastPingAt = options.clock.now();
  }

  /** `isRestart`: an earlier SDK server held this game's connection. */
  configure({ spec: { health = {} } }: GameServer, isRestart: boolean): void {
    if (health.disabled) return;
    this.#isRestart = isRestart;
    this.#rules = {
      initialDelayMs: (health.initialDelaySeconds ?? 0) * 1000,
      periodMs: (health.periodSeconds || 5) * 1000,
      failureThreshold: health.failureThreshold || 3,
    };
    if (this.#trigger) this.begin(this.#trigger);
  }

  /** A kubelet's first probe comes after the initial delay; the game's start comes before it. */
  begin(trigger: "probe" | "start"): void {
    this.#trigger ??= trigger;
    if (!this.#rules || this.#cancel) return;
    this.#checkAfter(trigger === "start" ? this.#rules.initialDelayMs : 0, this.#rules);
  }

  ping(): void {
    this.#lastPingAt = this.options.clock.now();
    this.#failures = 0;
    this.#hasBeenPinged = true;
  }

  stop(): void {
    this.#cancel?.();
    this.#rules = undefined;
  }

  #checkAfter(delayMs: number, rules: Rules): void {
    const { clock, isExcused } = this.options;
    const dueAt = clock.now() + delayMs;
    const check = () => {
      const now = clock.now();
      const isSilent = now - this.#lastPingAt > rules.periodMs;
      if (isSilent && now - dueAt < STALL_MS && !isExcused()) this.#countFailure(rules);
      this.#checkAfter(rules.periodMs, rules);
    };
    // Timers run before I/O, and a ping may be waiting to be read.
    this.#cancel = clock.after(delayMs, () => (this.#cancel = clock.after(0, check)));
  }

  #countFailure({ periodMs, failureThreshold }: Rules): void {
    if (++this.#failures < failureThreshold) return;
    // Most SDKs never reopen the stream that a restart has cut.
    const sparesMatch = this.#isRestart && !this.#hasBeenPinged;
    const details = `no health ping in ${failureThreshold} periods of ${periodMs / 1000}s`;
    this.options.onFailure((server) =>
      !isLive(server) || (sparesMatch && isInUse(server))
        ? server
        : ended(server, "Unhealthy", "MissedPings", details),
    );
  }
}
