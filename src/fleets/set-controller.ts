// Carries out `planSet` for every set.
import type { Context } from "../control/context.ts";
import { normal, type Recorder, warning } from "../control/events.ts";
import type { Mirror } from "../control/mirror.ts";
import { telemetry } from "../control/telemetry.ts";
import { type Outcome, revisit, SETTLED, WorkQueue } from "../control/work-queue.ts";
import { nodeLoads } from "../gameservers/node-load.ts";
import type { PortAssigner } from "../gameservers/ports.ts";
import { fleetKeyOf } from "../gameservers/server-indexes.ts";
import type { Fleet, GameServerSet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Fleets, GameServers, GameServerSets, Nodes } from "../resources/kinds.ts";
import { isDeleting, keyOf } from "../resources/meta.ts";
import { standingOf } from "../resources/node-standing.ts";
import { ended, withStatus } from "../resources/states.ts";
import { messageOf } from "../support/log.ts";
import { forecasts } from "./forecasts.ts";
import { leavingNodes } from "./leaving-nodes.ts";
import { membersBySet, setOf } from "./members.ts";
import { newMember } from "./new-objects.ts";
import { markOverflow } from "./overflow.ts";
import { scaleDownOrder } from "./scale-down-order.ts";
import { SetMemory } from "./set-memory.ts";
import { placesToHold, planSet, type Retirement, type SetView } from "./set-plan.ts";
import { StatusWriter } from "./status-writer.ts";
import { setStatus } from "./status.ts";

const CONCURRENCY = 16;
const FORECAST_RECHECK_MS = 500;
const NAMES_IN_EVENT_MAX = 10;

export class SetController {
  readonly #sets: Mirror<GameServerSet>;
  readonly #servers: Mirror<GameServer>;
  readonly #membersOf: ReturnType<typeof membersBySet>;
  readonly #queue: WorkQueue;
  readonly #status: StatusWriter<GameServerSet>;
  readonly #record: Recorder;
  /** By uid. */
  readonly #memories = new Map<string, SetMemory>();

  constructor(
    private readonly context: Context,
    private readonly ports: PortAssigner,
  ) {
    this.#sets = context.mirror(GameServerSets);
    this.#servers = context.mirror(GameServers);
    this.#membersOf = context.shared(membersBySet);
    this.#record = context.events.recorder("gameserverset-controller");
    this.#queue = new WorkQueue(context, {
      name: "sets",
      concurrency: CONCURRENCY,
      reconcile: (key) => this.#reconcile(key),
    });
    this.#status = new StatusWriter(context, GameServerSets, (set) => this.#statusOf(set));
  }

  start(): void {
    const wake = (key: string) => {
      this.#queue.add(key);
      this.#status.request(key);
    };
    this.#sets.subscribe((before, after) => {
      if (!after) this.#memories.delete(before?.metadata.uid ?? "");
      else if (before?.metadata.generation === after.metadata.generation)
        this.#status.request(keyOf(after.metadata));
      else {
        this.#memories.set(after.metadata.uid, this.#memoryOf(after).resized(this.context.clock.now()));
        wake(keyOf(after.metadata));
      }
    });
    this.#servers.subscribe((before, after) => {
      const [was, is] = [setOf(before), setOf(after)];
      this.#memories.get((was ?? is)?.uid ?? "")?.observe(before, after, this.context.clock.now());
      if (was) wake(was.key);
      if (is && is.key !== was?.key) wake(is.key);
    });
    this.context.mirror(Nodes).subscribe((before, after) => {
      if (standingOf(before) === standingOf(after)) return;
      for (const { metadata } of this.#sets.values()) wake(keyOf(metadata));
    });
  }

  #memoryOf({ metadata }: GameServerSet): SetMemory {
    return this.#memories.get(metadata.uid) ?? new SetMemory();
  }

  #fleetOf(set: GameServerSet): Fleet | undefined {
    return this.context.mirror(Fleets).get(fleetKeyOf(set) ?? "");
  }

  #statusOf(set: GameServerSet) {
    const { settings, clock } = this.context;
    const members = this.#membersOf(set);
    const obstacle = this.#memoryOf(set).obstacle(set, members, clock.now());
    return setStatus(set, members, obstacle, { gates: settings.gates, now: clock.now() });
  }

  #viewOf(set: GameServerSet): SetView {
    const { context } = this;
    const { settings, clock, random } = context;
    const priorities = settings.gates.CountsAndLists ? set.spec.priorities : undefined;
    const rules = { scheduling: set.spec.scheduling, priorities, load: context.shared(nodeLoads), random };
    return {
      desired: set.spec.replicas,
      members: this.#membersOf(set),
      leavingNodes: context.shared(leavingNodes)(this.#fleetOf(set)),
      placesHeld: this.#memoryOf(set).backoff.placesHeld(clock.now()) + this.#placesAboutToGo(set),
      startingMax: settings.startingMax,
      now: clock.now(),
      scaleDownOrder: (servers) => scaleDownOrder(servers, rules),
    };
  }

  /** The places of finished matches that the autoscaler is going to take away. */
  #placesAboutToGo(set: GameServerSet): number {
    const { finishedMatches } = this.#memoryOf(set);
    const fleet = this.#fleetOf(set);
    if (finishedMatches === 0 || fleet?.spec.replicas !== set.spec.replicas) return 0;
    const size = this.context.shared(forecasts).sizeOf({ ...fleet, status: this.#statusOf(set) }) ?? Infinity;
    const surplus = set.spec.replicas - size;
    if (surplus <= 0) return 0;
    if (set.spec.scheduling === "Distributed") return Math.min(finishedMatches, surplus);
    const nodes = Array.from(this.context.mirror(Nodes).values(), ({ metadata }) => metadata.name);
    return Math.min(
      finishedMatches,
      placesToHold(surplus, this.#membersOf(set), nodes, this.context.shared(nodeLoads)),
    );
  }

  async #reconcile(key: string): Promise<Outcome> {
    const set = this.#sets.get(key);
    if (!set || isDeleting(set)) return SETTLED;
    const view = this.#viewOf(set);
    const plan = planSet(view);
    // Each write comes back as a change of the members, which queues the set for its next round.
    await allSettled<unknown>([
      this.#create(set, Math.min(plan.create, this.context.settings.createsPerRound)),
      this.#retire(set, plan.retire),
      ...markOverflow(set, view)
        .slice(0, this.context.settings.removalsPerRound)
        .map((marked) => this.#servers.update(marked)),
    ]);
    const slowInMs = this.#memoryOf(set).slowAt(view.members) - view.now;
    this.#status.request(key);
    const recheckMs = view.placesHeld > 0 ? FORECAST_RECHECK_MS : Infinity;
    const afterMs = Math.min(
      recheckMs,
      slowInMs > 0 ? slowInMs : Infinity,
      (plan.revisitAt ?? Infinity) - view.now,
    );
    return afterMs < Infinity ? revisit(afterMs) : SETTLED;
  }

  async #create(set: GameServerSet, count: number): Promise<void> {
    const { settings, clock } = this.context;
    const memory = this.#memoryOf(set);
    if (count === 0) return;
    const draft = newMember(set, settings);
    const startedAt = clock.now();
    const createOne = () => this.ports.assign(draft.spec, (spec) => this.#servers.create({ ...draft, spec }));
    try {
      // After a refusal, one request finds out whether the cause is still there.
      const created = await allSettled(Array.from({ length: memory.refusal ? 1 : count }, createOne));
      memory.refusal = undefined;
      this.#record(
        set,
        normal("SuccessfulCreate", `Created ${listed(created, ({ metadata }) => metadata.name)}`),
      );
    } catch (error) {
      memory.refusal = messageOf(error);
      this.#record(set, warning("FailedCreate", memory.refusal));
      this.#status.request(keyOf(set.metadata));
      throw error;
    } finally {
      telemetry.serversCreated.publish({
        count,
        durationMs: clock.now() - startedAt,
        failed: Boolean(memory.refusal),
      });
    }
  }

  /** One ordering serves many rounds, for as long as nothing but those rounds has changed the set's size. */
  async #retire(set: GameServerSet, retirements: Retirement[]): Promise<void> {
    const { removalsPerRound } = this.context.settings;
    const { size } = this.#membersOf(set);
    for (let done = 0; done < retirements.length; done += removalsPerRound) {
      const isCurrent = this.#sets.get(keyOf(set.metadata))?.metadata.generation === set.metadata.generation;
      if (!isCurrent || this.#membersOf(set).size !== size - done || this.context.signal.aborted) return;
      const round = retirements.slice(done, done + removalsPerRound);
      // The version that the plan saw guards each write, so it loses to an allocation that lands first.
      await allSettled(round.map((retirement) => this.#servers.update(retired(retirement))));
      const names = listed(round, ({ server }) => `${server.metadata.name} (${server.status.state})`);
      this.#record(set, normal("SuccessfulDelete", `Deleted ${names}`));
    }
  }
}

function retired({ server, reason }: Retirement): GameServer {
  return reason
    ? ended(server, "Shutdown", reason.cause, reason.details)
    : withStatus(server, { state: "Shutdown" });
}

function listed<T>(items: T[], name: (item: T) => string): string {
  const more = items.length - NAMES_IN_EVENT_MAX;
  return items.slice(0, NAMES_IN_EVENT_MAX).map(name).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Like `Promise.all`, but it fails only once all are over: a round must not overlap the next. */
async function allSettled<T>(writes: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(writes);
  return Promise.all(writes);
}
