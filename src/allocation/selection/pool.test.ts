import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../bench/seeded.ts";
import { compare } from "../../support/int64.ts";
import { misfitOf } from "./match.ts";
import { Pool } from "./pool.ts";

const NODES = ["a", "b", "c", "d", "e"];
const STANDINGS = { d: "draining", e: "closed" };
const labels = fc.dictionary(fc.constantFrom("map", "agones.dev/fleet"), fc.constantFrom("x", "y"), {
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
  counters: fc.constantFrom({}, { seats: { minAvailable: 2 } }),
});
const request = fc.record({
  scheduling: fc.constantFrom("Packed", "Distributed"),
  selectors: fc.array(selector, { minLength: 1, maxLength: 2 }),
});

// The limit decides which of the pool's ways a request takes: its own view, a broader one, or none.
test.each([0, 2, 5, 32])(
  "the pool picks what a scan of every server would, while servers change (few: %i)",
  (few) => {
    const steps = fc.array(fc.oneof(change, change, request), { maxLength: 120, size: "max" });
    let picks = 0;
    const property = fc.property(steps, (all) => {
      const pool = new Pool(seeded(few), few);
      const servers = new Map();
      for (const node of NODES) pool.setNode(node, STANDINGS[node] ?? "open");
      const on = (node, state) =>
        [...servers.values()].filter(({ status }) => status.nodeName === node && status.state === state)
          .length;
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
        const matches = [undefined, "draining"]
          .flatMap((standing) =>
            step.selectors.map((each) =>
              [...servers.values()].filter(
                (server) => STANDINGS[server.status.nodeName] === standing && !misfitOf(server, each),
              ),
            ),
          )
          .find((found) => found.length > 0);
        const picked = pool.pick("n", step);
        expect(matches ?? [undefined]).toContain(picked);
        if (!picked || step.scheduling !== "Packed") continue;
        picks++;
        expect(picked).toBe(
          matches.toSorted((a, b) => rank(b) - rank(a) || compare(a.metadata.name, b.metadata.name))[0],
        );
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
    expect(picks).toBeGreaterThan(200);
  },
);
