// Carries out `nextStep` for every GameServer.
import { onAnyChange } from "../control/cache.ts";
import type { Context } from "../control/context.ts";
import { type Note, normal, warning } from "../control/events.ts";
import type { Mirror } from "../control/mirror.ts";
import { type Outcome, revisit, SETTLED, WorkQueue } from "../control/work-queue.ts";
import { ApiError, isAlreadyExists, isConflict } from "../resources/api-error.ts";
import type { Node, Pod } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { GameServers, Nodes, Pods } from "../resources/kinds.ts";
import { controllerOf, keyOf, type KubeObject, withMetadata } from "../resources/meta.ts";
import { Annotation } from "../resources/names.ts";
import { ended, withStatus } from "../resources/states.ts";
import { timestamp } from "../support/clock.ts";
import { sameJson } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import { nextStep, type PodSighting, type Step } from "./lifecycle.ts";
import { podFor } from "./pod.ts";
import type { PortAssigner } from "./ports.ts";

const SOURCE = "gameserver-controller";
const PATIENCE_MS = 2000;
const NAME_TAKEN_RETRY_MS = 1000;

export class GameServerController {
  readonly #servers: Mirror<GameServer>;
  readonly #pods: Mirror<Pod>;
  readonly #nodes: Mirror<Node>;
  readonly #queue: WorkQueue;
  /** By the uid of the server that is left without it. */
  readonly #gonePods = new Map<string, PodSighting>();
  /** A delete's effect reaches the cache only through the watch, and must not be sent again meanwhile. */
  readonly #deleted = new WeakSet<KubeObject>();
  readonly #putOffAt = new WeakMap<GameServer, number>();

  constructor(
    private readonly context: Context,
    private readonly ports: PortAssigner,
    concurrency: number,
  ) {
    this.#servers = context.mirror(GameServers);
    this.#pods = context.mirror(Pods);
    this.#nodes = context.mirror(Nodes);
    this.#queue = new WorkQueue(context, {
      name: "gameservers",
      concurrency,
      reconcile: (key) => this.#reconcile(key),
    });
  }

  start(): void {
    const consider = ({ metadata }: KubeObject) => this.#consider(keyOf(metadata));
    this.#servers.subscribe((before, after) => {
      if (after) consider(after);
      else if (before) this.#gonePods.delete(before.metadata.uid);
    });
    this.#pods.subscribe((before, after) => {
      const owner = before && !after && this.#servers.get(keyOf(before.metadata));
      if (owner && isOwnedBy(before, owner))
        this.#gonePods.set(owner.metadata.uid, { kind: "gone", last: before });
    });
    this.#pods.subscribe(onAnyChange(consider));
    const podsOn = this.#pods.index(({ spec }) => spec.nodeName);
    this.#nodes.subscribe((before, after) => {
      if (!after || sameJson(before?.status?.addresses, after.status?.addresses)) return;
      for (const key of podsOn(after.metadata.name).keys()) this.#consider(key);
    });
  }

  /** Most changes, allocations above all, call for nothing, and are kept out of the queue. */
  #consider(key: string): void {
    const server = this.#servers.get(key);
    try {
      if (!server || this.#stepFor(server).kind === "none") return;
    } catch {
      // The reconcile meets the same fault, and reports it for this key alone.
    }
    this.#queue.add(key);
  }

  #stepFor(server: GameServer): Step {
    const { settings, clock } = this.context;
    const found = this.#pods.get(keyOf(server.metadata));
    const pod = found && isOwnedBy(found, server) ? found : undefined;
    const sighting: PodSighting = pod
      ? { kind: "present", pod }
      : (this.#gonePods.get(server.metadata.uid) ?? { kind: "unseen" });
    const node = this.#nodes.get(pod?.spec.nodeName ?? "");
    return nextStep({ server, sighting, node, settings, now: clock.now() });
  }

  async #reconcile(key: string): Promise<Outcome> {
    const server = this.#servers.get(key);
    if (!server) return SETTLED;
    const step = this.#stepFor(server);
    switch (step.kind) {
      case "none":
        break;
      case "create-pod":
        return this.#createPod(server);
      case "assign-ports":
        await this.#assignPorts(server);
        break;
      case "look-for-pod":
        await this.#lookForPod(server);
        break;
      case "delete":
        await this.#deleteOnce(this.#servers, server, () =>
          this.#record(server, normal("Shutdown", "Deletion started")),
        );
        break;
      case "delete-pod":
        await this.#deleteOnce(this.#pods, step.pod, () =>
          this.#record(server, normal(server.status.state, "Deleting the Pod")),
        );
        break;
      case "mark-pod": {
        const { resourceVersion } = step.pod.metadata;
        const annotations = { [Annotation.readyContainerId]: step.readyContainerId };
        await this.#pods.patch(step.pod.metadata, { metadata: { resourceVersion, annotations } });
        break;
      }
      case "update-soon": {
        const waitMs = this.#patienceLeft(server);
        if (waitMs > 0) return revisit(waitMs);
        await this.#servers.update(step.next);
        break;
      }
      case "update":
        await this.#servers.update(step.next);
        if (step.note) this.#record(server, step.note, step.source);
    }
    return SETTLED;
  }

  #patienceLeft(server: GameServer): number {
    const now = this.context.clock.now();
    if (!this.#putOffAt.has(server)) this.#putOffAt.set(server, now);
    return PATIENCE_MS - Math.abs(now - (this.#putOffAt.get(server) ?? now));
  }

  async #assignPorts(server: GameServer): Promise<void> {
    await this.ports
      .assign(server.spec, (spec) =>
        this.#servers.update(withStatus({ ...server, spec }, { state: "Creating" })),
      )
      .catch((error) => {
        if (!isConflict(error))
          this.#record(server, warning("PortAllocation", `Will retry: ${messageOf(error)}`));
        throw error;
      });
    this.#record(server, normal("PortAllocation", "Ports assigned"));
  }

  async #createPod(server: GameServer): Promise<Outcome> {
    try {
      await this.#pods.create(podFor(server, this.context.settings));
      this.#record(server, normal("Creating", "Pod created"));
    } catch (error) {
      if (isAlreadyExists(error)) {
        const pod = await this.#pods.fetch(server.metadata);
        if (pod && isOwnedBy(pod, server)) return SETTLED;
        this.#record(server, warning("Creating", "Waiting for another Pod of this name to go"));
        return revisit(NAME_TAKEN_RETRY_MS);
      }
      if (!isFinalRefusal(error)) {
        this.#record(server, warning("Creating", `Will retry: ${messageOf(error)}`));
        throw error;
      }
      const annotations = { [Annotation.erroredAt]: timestamp(this.context.clock.now()) };
      await this.#servers.update(
        ended(withMetadata(server, { annotations }), "Error", "PodRefused", messageOf(error)),
      );
      this.#record(server, warning("Error", messageOf(error)));
    }
    return SETTLED;
  }

  async #lookForPod(server: GameServer): Promise<void> {
    const key = keyOf(server.metadata);
    const pod = await this.#pods.fetch(server.metadata);
    if (
      this.#servers.get(key)?.metadata.uid !== server.metadata.uid ||
      this.#gonePods.has(server.metadata.uid)
    )
      return;
    if (!pod || !isOwnedBy(pod, server)) {
      this.#gonePods.set(server.metadata.uid, { kind: "gone" });
      this.#queue.add(key);
    } else if (server.metadata.deletionTimestamp && !this.#pods.get(key)) {
      // A Pod that has lost its label is outside the watch, and would keep its server for ever.
      await this.#pods.delete(pod);
      this.#queue.addAfter(key, NAME_TAKEN_RETRY_MS);
    }
  }

  async #deleteOnce<T extends KubeObject>(
    mirror: Mirror<T>,
    object: T,
    onDeleted: () => void,
  ): Promise<void> {
    if (this.#deleted.has(object)) return;
    await mirror.delete(object);
    this.#deleted.add(object);
    onDeleted();
  }

  /** Routine Events for a fleet's servers would double the writes of a scale-up. Its set reports for them. */
  #record(server: GameServer, note: Note, source = SOURCE): void {
    if (note.type === "Warning" || !controllerOf(server)) this.context.events.recorder(source)(server, note);
  }
}

function isOwnedBy(pod: Pod, server: GameServer): boolean {
  return controllerOf(pod)?.uid === server.metadata.uid;
}

function isFinalRefusal(error: unknown): boolean {
  return error instanceof ApiError && ["Invalid", "Forbidden", "BadRequest"].includes(error.reason);
}
