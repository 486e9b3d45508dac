// Carries out `planCompaction` by tainting nodes. Sets then replace the idle servers, and allocation avoids them.
import type { Context } from "../control/context.ts";
import { normal, type Recorder } from "../control/events.ts";
import type { Mirror } from "../control/mirror.ts";
import { revisit, WorkQueue } from "../control/work-queue.ts";
import { allowsCompaction } from "../fleets/leaving-nodes.ts";
import type { Node, Pod } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Fleets, GameServers, Nodes, Pods } from "../resources/kinds.ts";
import { GAME_POD_ROLE, Label } from "../resources/names.ts";
import { COMPACTION_TAINT } from "../resources/node-standing.ts";
import { portCount } from "../resources/settings.ts";
import { planCompaction } from "./compaction-plan.ts";
import { surveyNodes } from "./survey.ts";

export const COMPACTION_INTERVAL_MS = 10_000;
/** After the scheduler has shown that it needs a node, that node is left alone this long. */
export const REST_MS = 10 * 60_000;
const KEY = "nodes";

const isTainted = (node: Node) => node.spec?.taints?.some(({ key }) => key === COMPACTION_TAINT) === true;

export class Compactor {
  readonly #nodes: Mirror<Node>;
  readonly #queue: WorkQueue;
  readonly #record: Recorder;
  /** This process's compactions. A taint that is not here is a dead leader's, and goes. */
  readonly #underWay = new Set<string>();
  readonly #restingUntil = new Map<string, number>();

  constructor(private readonly context: Context) {
    this.#nodes = context.mirror(Nodes);
    this.#record = context.events.recorder("compaction-controller");
    const reconcile = () => this.#reconcile().then(() => revisit(COMPACTION_INTERVAL_MS));
    this.#queue = new WorkQueue(context, { name: "compaction", concurrency: 1, reconcile });
  }

  start(): void {
    this.#queue.add(KEY);
    this.context
      .mirror(GameServers)
      .subscribe((before, after) => after && this.#watchScheduler(before, after));
  }

  /** The taint is only a preference. A server that lands on the node all the same shows that the plan was wrong. */
  #watchScheduler(before: GameServer | undefined, { status }: GameServer): void {
    if (before?.status.nodeName || !this.#underWay.delete(status.nodeName ?? "")) return;
    this.#restingUntil.set(status.nodeName ?? "", this.context.clock.now() + REST_MS);
    this.#queue.add(KEY);
  }

  async #reconcile(): Promise<void> {
    const { context } = this;
    for (const [name, until] of this.#restingUntil)
      if (until <= context.clock.now()) this.#restingUntil.delete(name);
    for (const name of this.#underWay) if (!this.#nodes.get(name)) this.#underWay.delete(name);
    for (const node of [...this.#nodes.values()].filter(isTainted)) {
      const { name } = node.metadata;
      if (this.#underWay.has(name)) continue;
      await this.#setTaint(
        node,
        false,
        this.#restingUntil.has(name) ? "the scheduler still needs it" : "an earlier leader began it",
      );
    }
    if (this.#underWay.size === 0 && ![...context.mirror(Fleets).values()].some(allowsCompaction)) return;

    let verdicts = this.#plan([]);
    if (verdicts.some(({ action }) => action === "start")) {
      // Only game Pods are cached, and the rest are read just when a node is about to be chosen.
      verdicts = this.#plan(
        (await context.store.list(Pods, { labelSelector: `${Label.role}!=${GAME_POD_ROLE}` })).items,
      );
    }
    const kept = new Set(verdicts.filter(({ action }) => action === "continue").map(({ node }) => node));
    for (const name of [...this.#underWay].filter((each) => !kept.has(each))) {
      this.#underWay.delete(name);
      const reason = verdicts.find(({ node }) => node === name)?.reason ?? "it is being drained";
      await this.#setTaint(this.#nodes.get(name), false, reason);
    }
    for (const { node, action, reason } of verdicts) {
      if (action !== "start") continue;
      await this.#setTaint(this.#nodes.get(node), true, reason);
      this.#underWay.add(node);
    }
  }

  #plan(otherPods: Pod[]) {
    const { context } = this;
    const surveys = surveyNodes({
      nodes: this.#nodes.values(),
      servers: context.mirror(GameServers).values(),
      pods: [...context.mirror(Pods).values(), ...otherPods],
      fleets: context.mirror(Fleets).values(),
      hostPorts: portCount(context.settings),
    });
    return planCompaction(surveys, new Set(this.#restingUntil.keys()));
  }

  async #setTaint(node: Node | undefined, isOn: boolean, reason: string): Promise<void> {
    if (!node || isTainted(node) === isOn) return;
    const others = node.spec?.taints?.filter(({ key }) => key !== COMPACTION_TAINT) ?? [];
    const taints = isOn ? [...others, { key: COMPACTION_TAINT, effect: "PreferNoSchedule" }] : others;
    await this.#nodes.patch(node.metadata, {
      metadata: { resourceVersion: node.metadata.resourceVersion },
      spec: { taints },
    });
    this.#record(
      node,
      isOn
        ? normal("Compacting", `Emptying this node: ${reason}`)
        : normal("CompactionEnded", `No longer being emptied: ${reason}`),
    );
  }
}
