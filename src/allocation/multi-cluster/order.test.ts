import { expect, test } from "vitest";
import { seeded } from "../../../bench/seeded.ts";
import { clusterOrder } from "./order.ts";

const policy = (name, priority, weight) => ({ metadata: { name }, spec: { priority, weight } });

test("priority comes first, weight shares out the rest, and a weight of 0 is never tried", () => {
  const policies = [
    policy("last", 2, 900),
    policy("small", 1, 100),
    policy("large", 1, 300),
    policy("off", 1, 0),
  ];
  const random = seeded(1);
  const orders = Array.from({ length: 4000 }, () =>
    clusterOrder(policies, random)
      .map(({ name }) => name)
      .join(),
  );
  expect(new Set(orders)).toEqual(new Set(["large,small,last", "small,large,last"]));
  expect(orders.filter((order) => order.startsWith("large")).length / orders.length).toBeCloseTo(0.75, 1);
});

test("policies without a clusterName are clusters of their own, and those with the same are one", () => {
  const named = (name, clusterName) => ({
    metadata: { name },
    spec: { priority: 1, weight: 1, connectionInfo: { clusterName } },
  });
  const policies = [named("a"), named("b"), named("c", "east"), named("d", "east")];
  expect(
    clusterOrder(policies, seeded(1))
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["a", "b", "east"]);
});
