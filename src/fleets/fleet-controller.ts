// Carries out `planRollout` for every Fleet.
import { type Index, onAnyChange } from "../control/cache.ts";
import type { Context } from "../control/context.ts";
import { normal, type Recorder, warning } from "../control/events.ts";
import type { Mirror } from "../control/mirror.ts";
import { type Outcome, SETTLED, WorkQueue } from "../control/work-queue.ts";
import { fleetKeyOf } from "../gameservers/server-indexes.ts";
import type { Fleet, GameServerSet } from "../resources/fleet.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Fleets, GameServers, GameServerSets } from "../resources/kinds.ts";
import { controllerOf, isDeleting, keyOf, withMetadata } from "../resources/meta.ts";
import { Label } from "../resources/names.ts";
import { add, type Int64 } from "../support/int64.ts";
import { sameJson } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import type { Obstacle } from "./conditions.ts";
import { membersBySet, ownerOfStray } from "./members.ts";
import { newSet, undoAnnotation } from "./new-objects.ts";
import { planRollout, type SetSize } from "./rollout.ts";
import { setsOfFleet } from "./sets-of-fleet.ts";
import { StatusWriter } from "./status-writer.ts";
import { fleetStatus } from "./status.ts";

const CONCURRENCY = 16;
const NO_SET: SetSize = { desired: 0, current: 0, ready: 0, reserved: 0, allocated: 0 };

interface FleetMemory {
  /** Counted on from the stored total, so that writing it twice does no harm. */
  allocations: Int64;
  obstacle?: Obstacle;
}

export class FleetController {
  readonly #fleets: Mirror<Fleet>;
  readonly #sets: Mirror<GameServerSet>;
  readonly #setsByFleet: Index<GameServerSet>;
  readonly #straysOf: Index<GameServer>;
  readonly #membersOf: ReturnType<typeof membersBySet>;
  readonly #queue: WorkQueue;
  readonly #status: StatusWriter<Fleet>;
  readonly #record: Recorder;
  readonly #memories = new Map<string, FleetMemory>();

  constructor(private readonly context: Context) {
    this.#fleets = context.mirror(Fleets);
    this.#sets = context.mirror(GameServerSets);
    this.#setsByFleet = this.#sets.index(fleetKeyOf);
    this.#straysOf = context.mirror(GameServers).index((server) => ownerOfStray(server)?.uid);
    this.#membersOf = context.shared(membersBySet);
    this.#record = context.events.recorder("fleet-controller");
    this.#queue = new WorkQueue(context, {
      name: "fleets",
      concurrency: CONCURRENCY,
      reconcile: (key) => this.#reconcile(key),
    });
    this.#status = new StatusWriter(context, Fleets, (fleet) => this.#statusOf(fleet));
  }

  start(): void {
    this.#fleets.subscribe((before, after, latest) => {
      const key = keyOf(latest.metadata);
      if (!after) this.#memories.delete(key);
      else if (!before) this.#memories.set(key, { allocations: after.status?.allocations ?? 0 });
      this.#queue.add(key);
    });
    this.#sets.subscribe(onAnyChange((set) => this.#queue.add(fleetKeyOf(set) ?? "")));
    this.context.mirror(GameServers).subscribe((before) => {
      const owner = before && ownerOfStray(before);
      const set = owner && this.#sets.get(keyOf({ namespace: before.metadata.namespace, name: owner.name }));
      if (set) this.#queue.add(fleetKeyOf(set) ?? "");
    });
    this.context.mirror(GameServers).subscribe((before, after) => {
      if (!before || after?.status.state !== "Allocated" || before.status.state === "Allocated") return;
      const key = fleetKeyOf(after) ?? "";
      const memory = this.#memories.get(key);
      if (!memory) return;
      memory.allocations = add(memory.allocations, 1);
      this.#status.request(key);
    });
  }

  #setsOf(fleet: Fleet) {
    return setsOfFleet(fleet, this.#setsByFleet(keyOf(fleet.metadata)).values());
  }

  #statusOf(fleet: Fleet) {
    const { settings, clock } = this.context;
    const facts = { allocations: 0, ...this.#memories.get(keyOf(fleet.metadata)), ...this.#setsOf(fleet) };
    return fleetStatus(fleet, facts, { gates: settings.gates, now: clock.now() });
  }

  #sizeOf(set: GameServerSet): SetSize {
    const { size, ready, reserved, allocated } = this.#membersOf(set);
    return { desired: set.spec.replicas, current: size, ready, reserved, allocated };
  }

  async #reconcile(key: string): Promise<Outcome> {
    const fleet = this.#fleets.get(key);
    if (!fleet || isDeleting(fleet)) return SETTLED;
    const { active, old } = this.#setsOf(fleet);
    const sizes = planRollout({
      ...fleet.spec,
      active: active ? this.#sizeOf(active) : NO_SET,
      old: old.map((set) => this.#sizeOf(set)),
    });
    const previous = old.find(({ spec }) => spec.replicas > 0) ?? old[0];
    try {
      if (active) await this.#updateActive(fleet, active, sizes.active, previous);
      else await this.#createSet(fleet, sizes.active, previous);
      for (const [i, set] of old.entries()) await this.#updateOld(fleet, set, sizes.old[i] ?? 0);
    } finally {
      this.#status.request(key);
    }
    return SETTLED;
  }

  async #createSet(fleet: Fleet, replicas: number, previous: GameServerSet | undefined): Promise<void> {
    const memory = this.#memories.get(keyOf(fleet.metadata)) ?? { allocations: 0 };
    try {
      const { metadata } = await this.#sets.create(newSet(fleet, replicas, previous));
      memory.obstacle = undefined;
      this.#record(fleet, normal("CreatingGameServerSet", `Created GameServerSet ${metadata.name}`));
    } catch (error) {
      memory.obstacle = { reason: "FailedCreate", message: `its set cannot be created: ${messageOf(error)}` };
      this.#record(fleet, warning("FailedCreate", messageOf(error)));
      throw error;
    }
  }

  async #updateActive(
    fleet: Fleet,
    set: GameServerSet,
    replicas: number,
    previous: GameServerSet | undefined,
  ) {
    const { scheduling, priorities, allocationOverflow } = fleet.spec;
    // A set that a reverted template has made active again has a new predecessor.
    const annotations = previous?.spec.replicas ? undoAnnotation(previous) : undefined;
    const spec = { ...set.spec, replicas, scheduling, priorities, allocationOverflow };
    await this.#update(fleet, set, withMetadata({ ...set, spec }, { annotations }), "active");
    if (sameJson(priorities ?? [], set.spec.priorities ?? [])) return;
    this.#record(
      fleet,
      normal("UpdatingGameServerSet", `Updated the priorities of GameServerSet ${set.metadata.name}`),
    );
  }

  async #updateOld(fleet: Fleet, set: GameServerSet, replicas: number): Promise<void> {
    const { metadata, spec, status } = set;
    const members = this.#membersOf(set);
    // Deleting a set ends all of its servers, so both the cache and the set's own controller must call it empty.
    const isReportedEmpty = status?.replicas === 0 && status.observedGeneration === metadata.generation;
    if (
      spec.replicas === 0 &&
      isReportedEmpty &&
      members.size + members.leaving + this.#straysOf(metadata.uid).size === 0
    ) {
      if (await this.#hasStoredServers(set)) return;
      await this.#sets.delete(set, { preconditions: { resourceVersion: metadata.resourceVersion } });
      this.#record(
        fleet,
        normal("DeletingGameServerSet", `Deleting inactive GameServerSet ${metadata.name}`),
      );
    } else {
      const { allocationOverflow } = fleet.spec;
      await this.#update(fleet, set, { ...set, spec: { ...spec, replicas, allocationOverflow } }, "inactive");
    }
  }

  /** A cache that lags may not know what an earlier leader has created. Taking them in wakes their set. */
  async #hasStoredServers({ metadata: { namespace, name, uid } }: GameServerSet): Promise<boolean> {
    const { items } = await this.context.store.list(GameServers, {
      namespace,
      labelSelector: `${Label.set}=${name}`,
    });
    const owned = items.filter((server) => controllerOf(server)?.uid === uid);
    for (const server of owned) this.context.mirror(GameServers).absorb(server);
    return owned.length > 0;
  }

  async #update(fleet: Fleet, set: GameServerSet, next: GameServerSet, role: string): Promise<void> {
    if (sameJson(set, next)) return;
    await this.#sets.update(next);
    const [from, to] = [set.spec.replicas, next.spec.replicas];
    if (from === to) return;
    this.#record(
      fleet,
      normal(
        "ScalingGameServerSet",
        `Scaling ${role} GameServerSet ${set.metadata.name} from ${from} to ${to}`,
      ),
    );
  }
}
