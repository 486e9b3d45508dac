// Plays scheduler and kubelet, and runs a game on the real SDK core in each Pod.
import { follow } from "../../src/control/follow.ts";
import { Mirror } from "../../src/control/mirror.ts";
import { GameServers, Nodes, Pods } from "../../src/resources/kinds.ts";
import { keyOf } from "../../src/resources/meta.ts";
import { SdkCore } from "../../src/sdk/core.ts";
import { scopeOf } from "../../src/sdk/write-queue.ts";
import { SimulatedProcess } from "./process.ts";

const START_MS = 300;
const PING_MS = 2000;
const SCHEDULING_MS = 5;
const ignore = () => {};

/** The game container's image says what the game does: `crash` exits at once, and `hang` never calls Ready. */
export class Game {
  constructor(world, pod) {
    this.world = world;
    this.pod = pod;
    this.process = new SimulatedProcess(world, world.sabotage.sdk);
    const { context } = this.process;
    const { clock, store, log, random, settings } = context;
    const sdk = (this.sdk = new SdkCore({ store, clock, log, random, gates: settings.gates }));
    void follow(context, GameServers, scopeOf(pod.metadata), {
      replace: ({ items }) => sdk.observe(items[0]),
      apply: ({ type, object }) =>
        type === "BOOKMARK" || sdk.observe(type === "DELETED" ? undefined : object),
    });
    const ping = () => {
      if (!this.isMute) sdk.health.ping();
      clock.after(PING_MS, ping);
    };
    ping();
    sdk.health.begin("start");
    const { image } = pod.spec.containers[0];
    clock.after(START_MS * random(), () => {
      if (image === "crash") this.exit(1);
      else if (image !== "hang") sdk.ready().catch(ignore);
    });
    this.report("Running", { running: {} });
  }

  exit(exitCode, reason?) {
    this.process.crash();
    this.report(exitCode === 0 ? "Succeeded" : "Failed", { terminated: { exitCode, reason } });
  }

  report(phase, state) {
    const containerStatuses = [
      { name: this.pod.spec.containers[0].name, containerID: "simulated://1", state },
    ];
    this.world.store
      .patch(Pods, this.pod.metadata, { status: { phase, containerStatuses } }, "status")
      .catch(ignore);
  }
}

export function runPods(world) {
  const { store, clock, games } = world;
  const [pods, nodes] = [new Mirror(world.observer, Pods), world.observer.mirror(Nodes)];
  const podsOn = pods.index(({ spec }) => spec.nodeName);
  let isScheduling = false;

  /** Packed Pods go to the fullest node and others to the emptiest. A soft taint outweighs both. */
  function choose(pod) {
    const size = (node) => podsOn(node.metadata.name).size;
    const isAvoided = (node) => Number(node.spec?.taints?.length > 0) * (world.prefersSoftTaints ? -1 : 1);
    return [...nodes.values()]
      .filter((node) => !node.spec?.unschedulable && size(node) < Number(node.status.allocatable.pods))
      .sort(
        (a, b) => isAvoided(a) - isAvoided(b) || (pod.spec.affinity ? size(b) - size(a) : size(a) - size(b)),
      )[0];
  }

  async function schedule() {
    for (const pod of [...pods.values()].filter(({ spec }) => !spec.nodeName)) {
      const node = choose(pod);
      const conditions = [{ type: "PodScheduled", status: "False", message: "no node has room" }];
      await (
        node
          ? pods.patch(pod.metadata, { spec: { nodeName: node.metadata.name } })
          : pods.patch(pod.metadata, { status: { conditions } }, "status")
      ).catch(ignore);
    }
  }

  function reschedule() {
    if (isScheduling) return;
    isScheduling = true;
    clock.after(SCHEDULING_MS, () => {
      isScheduling = false;
      void schedule();
    });
  }

  nodes.subscribe(reschedule);
  pods.subscribe((before, pod) => {
    const key = keyOf((pod ?? before).metadata);
    if (!pod?.spec.nodeName) reschedule();
    if (!pod || pod.metadata.deletionTimestamp) {
      games.get(key)?.process.crash();
      games.delete(key);
      if (pod)
        clock.after(
          SCHEDULING_MS,
          () => void store.delete(Pods, pod.metadata, { gracePeriodSeconds: 0 }).catch(ignore),
        );
    } else if (pod.spec.nodeName && !before?.spec.nodeName) games.set(key, new Game(world, pod));
  });
}
