import type { AllocationPolicy } from "../../resources/allocation-policy.ts";
import type { Random } from "../../support/clock.ts";

export type Connection = NonNullable<AllocationPolicy["spec"]["connectionInfo"]>;

export interface Cluster {
  name: string;
  connection: Connection;
}

/** Lower priorities first, and within one at random by weight. Each cluster comes once, and one of weight 0 never. */
export function clusterOrder(policies: AllocationPolicy[], random: Random): Cluster[] {
  const groups = new Map<string, Cluster & { priority: number; weights: number[] }>();
  for (const { metadata, spec } of policies) {
    const { priority, weight, connectionInfo: connection = { namespace: metadata.namespace ?? "" } } = spec;
    const name = connection.clusterName || metadata.name;
    const group = groups.get(`${priority} ${name}`) ?? { name, connection, priority, weights: [] };
    group.weights.push(Number(weight));
    groups.set(`${priority} ${name}`, group);
  }
  const drawn = [...groups.values()].flatMap(({ weights, ...group }) => {
    const weight = Math.floor(weights.reduce((sum, each) => sum + each) / weights.length);
    // Of exponential waits at these rates, each is the shortest in proportion to its rate.
    return weight > 0 ? { ...group, wait: -Math.log(1 - random()) / weight } : [];
  });
  drawn.sort((a, b) => a.priority - b.priority || a.wait - b.wait);
  return drawn.filter(({ name }, i) => drawn.findIndex((other) => other.name === name) === i);
}
