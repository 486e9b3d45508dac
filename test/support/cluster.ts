// The lab cluster, from inside it: `npm run test:cluster` starts it and runs these tests there.
import { expect, onTestFinished } from "vitest";
import { allocatorTls, SYSTEM_NAMESPACE } from "../../lab/allocator.ts";
import { gameSpec } from "../../lab/fleets.ts";
import { startSimulation } from "../../lab/simulation.ts";
import { kubeconfigConnection } from "../../src/api-client/kubeconfig.ts";
import { KubernetesStore } from "../../src/api-client/store.ts";
import { Services } from "../../src/kubernetes/kinds.ts";
import { Fleets, GameServers, Leases, Pods } from "../../src/resources/kinds.ts";
import { fromFleet, grpcAllocator, restAllocator } from "./allocator-clients.ts";
import { Installation } from "./machine.ts";
import { output, REGATTA, run } from "./run.ts";

/** The scriptable test game, which `cluster game` puts beside the example. */
export function testGame({ container = {}, pod = {}, more = [], ...spec } = {}) {
  const game = {
    name: "game",
    image: "regatta-example-game",
    imagePullPolicy: "IfNotPresent",
    command: ["node", "test/support/game.js"],
    ...container,
  };
  return gameSpec(
    { containers: [game, ...more], terminationGracePeriodSeconds: 5, ...pod },
    { container: "game", ...spec },
  );
}

export class Cluster extends Installation {
  static async connect() {
    const cluster = new Cluster();
    cluster.connection = await kubeconfigConnection();
    const store = (cluster.store = new KubernetesStore(cluster.connection));
    const { spec } = await store.get(Services, { namespace: SYSTEM_NAMESPACE, name: "agones-allocator" });
    cluster.endpoint = `${spec.clusterIP}:443`;
    cluster.tls = await allocatorTls(store);
    cluster.grpc = grpcAllocator(cluster.endpoint, cluster.tls, "agones-allocator");
    cluster.rest = restAllocator(cluster.endpoint, cluster.tls);
    onTestFinished(() => cluster.clear(), 180_000);
    // After an earlier test's outage, Kubernetes takes a while to lead the Service to its Pods again.
    await expect
      .poll(async () => (await cluster.rest(fromFleet("absent"))).status, { timeout: 120_000 })
      .toBe(429);
    return cluster;
  }

  async clear() {
    await this.kubectl("delete fas,fleets,gsap,gs --all --wait=false");
    await expect
      .poll(
        async () => [...(await this.store.list(Fleets)).items, ...(await this.store.list(GameServers)).items],
        { timeout: 120_000 },
      )
      .toEqual([]);
    await this.stopSimulation?.();
  }

  async simulate(nodes, podsEach?) {
    this.stopSimulation = await startSimulation(nodes, podsEach);
  }

  kubectl(words, options?) {
    return output(["kubectl", ...words.split(" ")], options);
  }

  tryKubectl(words, options?) {
    return run(["kubectl", ...words.split(" ")], options);
  }

  output(...args) {
    return output([...REGATTA, ...args]);
  }

  async perNode(fleet) {
    const counts = {};
    for (const { status } of await this.servers(fleet))
      counts[status.nodeName] = (counts[status.nodeName] ?? 0) + 1;
    return counts;
  }

  /** The Pod that holds one of the installation's Leases. */
  async holderOf(name) {
    const { spec } = await this.store.get(Leases, { namespace: SYSTEM_NAMESPACE, name });
    return this.store.get(Pods, { namespace: SYSTEM_NAMESPACE, name: spec.holderIdentity.split("@")[0] });
  }

  /** `kill -9` of one container's process. */
  async kill({ status }, container?) {
    const { containerID } = [...status.containerStatuses, ...(status.initContainerStatuses ?? [])].find(
      ({ name }) => !container || name === container,
    );
    await output(["ctr", "-n", "k8s.io", "tasks", "kill", "--signal", "SIGKILL", containerID.split("//")[1]]);
  }
}

/** Sends `request` ten times a second until `stop`, which gives each outcome. */
export function steadyLoad(send) {
  const outcomes = [];
  const timer = setInterval(() => {
    const sentAt = performance.now();
    outcomes.push(
      send(outcomes.length).then(
        (answer) => ({ answer, sentAt }),
        (error) => ({ error, sentAt }),
      ),
    );
  }, 100);
  onTestFinished(() => clearInterval(timer));
  return {
    async stop() {
      clearInterval(timer);
      const all = await Promise.all(outcomes);
      return {
        all,
        answers: all.flatMap(({ answer }) => answer ?? []),
        errors: all.flatMap(({ error }) => error?.message ?? []),
      };
    },
  };
}

/** Fleet `seats` has real Pods, each with room for any test's load. */
export const SEATS = { counters: { players: { capacity: 100_000 } } };
const ofSeats = (gameServerState) => ({ matchLabels: { "agones.dev/fleet": "seats" }, gameServerState });
export const takeSeat = (annotations?) => ({
  namespace: "default",
  gameServerSelectors: [ofSeats("ALLOCATED"), ofSeats("READY")],
  counters: { players: { action: { value: "Increment" }, amount: { value: 1 } } },
  metadata: { annotations },
});
export const seatOf = ({ gameServerName, counters }) => `${gameServerName} ${counters.players.count.value}`;
