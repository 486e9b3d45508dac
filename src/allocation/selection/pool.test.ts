import fc from "fast-check";
import { expect, test } from "vitest";
import { misfitOf } from "./match.ts";
import { Pool } from "./pool.ts";

const NODES = ["a", "b", "c"];
const labels = fc.dictionary(fc.constantFrom("map", "mode"), fc.constantFrom("x", "y"), {
  noNullPrototype: true,
});
const seats = fc.option(fc.record({ seats: fc.record({ count: fc.nat(3), capacity: fc.constant(3) }) }), {
  nil: undefined,
});
const change = fc.record({
  name: fc.nat(15).map(String),
  state: fc.constantFrom("Ready", "Ready", "Allocated", "Shutdown", undefined),
  nodeName: fc.constantFrom(...NODES),
  labels,
  counters: seats,
});
const selector = fc.record({
  gameServerState: fc.constantFrom("Ready", "Allocated"),
  matchLabels: labels,
  counters: fc.constantFrom(undefined, { seats: { minAvailable: 2 } }),
});
const request = fc.record({
  scheduling: fc.constantFrom("Packed", "Distributed"),
  selectors: fc.array(selector, { minLength: 1, maxLength: 2 }),
});

test("the indexes pick what a scan of every server would, while servers change", () => {
  const steps = fc.array(fc.oneof(change, change, request), { maxLength: 120, size: "max" });
  let picks = 0;
  const property = fc.property(steps, (all) => {
    const pool = new Pool(() => 0.5);
    const servers = new Map();
    for (const node of NODES) pool.setNode(node, "open");
    const on = (node, state) =>
      [...servers.values()].filter(({ status }) => status.nodeName === node && status.state === state).length;
    const rank = ({ status: { nodeName } }) => 100 * on(nodeName, "Allocated") + on(nodeName, "Ready");

    for (const step of all) {
      if (!step.selectors) {
        const { name, labels: given, ...status } = step;
        const server = status.state && {
          metadata: { name, uid: name, namespace: "n", labels: given },
          status,
        };
        pool.set(name, server);
        if (server) servers.set(name, server);
        else servers.delete(name);
        continue;
      }
      const matches = step.selectors
        .map((each) => [...servers.values()].filter((server) => !misfitOf(server, each)))
        .find((found) => found.length > 0);
      const picked = pool.pick("n", step);
      expect(matches ?? [undefined]).toContain(picked);
      if (!picked || step.scheduling !== "Packed") continue;
      picks++;
      expect(rank(picked)).toBe(Math.max(...matches.map(rank)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(picks).toBeGreaterThan(200);
});
