import type { Event } from "../resources/core.ts";
import { Events, GameServers, typeOf } from "../resources/kinds.ts";
import type { Draft, KubeObject } from "../resources/meta.ts";
import { sleep, timestamp } from "../support/clock.ts";
import type { Activity } from "./activity.ts";
import type { Source } from "./follow.ts";

export interface Note {
  type: Event["type"];
  reason: string;
  message: string;
}

export const normal = (reason: string, message: string): Note => ({ type: "Normal", reason, message });
export const warning = (reason: string, message: string): Note => ({ type: "Warning", reason, message });

export type Recorder = (about: KubeObject, note: Note) => void;

interface Entry extends Note {
  component: string;
  about: KubeObject;
  at: number;
}

/** In each of the two queues. Past it the oldest entry is shed. */
const QUEUED_MAX = 200;
/** While other writes are under way, one Event goes out this often. */
const BUSY_INTERVAL_MS = 250;
const QUIET_POLL_MS = 50;
/** The same note about the same object is written once in this time. */
const REPEAT_WINDOW_MS = 60_000;
const MESSAGE_LENGTH_MAX = 1024;

/** Writes Events one at a time and behind all other work, shedding routine ones under load. */
export class EventQueue {
  /** Warnings, and anything about a Fleet or an autoscaler: rare, and what people look for. */
  readonly #notable: Entry[] = [];
  /** Normal events that come once or more for every server. */
  readonly #routine: Entry[] = [];
  readonly #recentWarnings = new Map<string, number>();
  #draining: Promise<void> | undefined;

  constructor(private readonly source: Source & { activity: Activity }) {}

  recorder(component: string): Recorder {
    return (about, note) => {
      const entry = { ...note, component, about, at: this.source.clock.now() };
      if (note.type === "Warning" && this.#isRepeat(entry)) return;
      const isRoutine = note.type === "Normal" && about.kind.startsWith(GameServers.kind);
      const queue = isRoutine ? this.#routine : this.#notable;
      if (queue.push(entry) > QUEUED_MAX) queue.shift();
      this.#draining ??= this.#drain();
    };
  }

  /** Resolves when everything queued so far has been written or given up on. */
  async flushed(): Promise<void> {
    await this.#draining;
  }

  #isRepeat({ about, reason, message, at }: Entry): boolean {
    const recent = this.#recentWarnings;
    for (const [key, seenAt] of recent) {
      if (at - seenAt < REPEAT_WINDOW_MS && recent.size <= QUEUED_MAX) break;
      recent.delete(key);
    }
    const key = `${about.metadata.uid} ${reason} ${message}`;
    if (recent.has(key)) return true;
    recent.set(key, at);
    return false;
  }

  async #drain(): Promise<void> {
    const { store, clock, log, signal, activity } = this.source;
    await sleep(clock, 0);
    while (!signal.aborted) {
      for (let waitedMs = 0; waitedMs < BUSY_INTERVAL_MS && !activity.isQuiet; waitedMs += QUIET_POLL_MS) {
        await sleep(clock, QUIET_POLL_MS, signal);
      }
      const entry = this.#notable.shift() ?? this.#routine.shift();
      if (!entry || signal.aborted) break;
      await store
        .create(Events, toEvent(entry))
        .catch((error) => log.debug("an event was not written", { error }));
    }
    this.#draining = undefined;
  }
}

function toEvent({ type, reason, message, component, about, at }: Entry): Draft<Event> {
  const { name, namespace, uid } = about.metadata;
  return {
    ...typeOf(Events),
    metadata: { generateName: `${name}-`, namespace: namespace ?? "default" },
    involvedObject: { apiVersion: about.apiVersion, kind: about.kind, namespace, name, uid },
    type,
    reason,
    message: message.slice(0, MESSAGE_LENGTH_MAX),
    source: { component },
    count: 1,
    firstTimestamp: timestamp(at),
    lastTimestamp: timestamp(at),
  };
}
