import fc from "fast-check";
import { expect, test } from "vitest";
import { planRollout } from "./rollout.ts";

const step = fc.oneof(
  fc.integer({ min: 1, max: 10 }),
  fc.integer({ min: 1, max: 99 }).map((share) => `${share}%`),
);
const settled = (desired, allocated = 0) => {
  const current = Math.max(desired, allocated);
  return { desired, current, ready: current - allocated, reserved: 0, allocated };
};

test("a rollout of any size and pace ends, with the matches counted towards the Fleet's size", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 60 }),
    fc.nat(60),
    step,
    step,
    (replicas, inPlay, maxSurge, maxUnavailable) => {
      const matches = Math.min(inPlay, replicas - 1);
      const strategy = { type: "RollingUpdate", rollingUpdate: { maxSurge, maxUnavailable } };
      let sizes = { active: 0, old: [replicas] };
      for (let round = 0; round < 3 * replicas + 3; round++) {
        const next = planRollout({
          replicas,
          strategy,
          active: settled(sizes.active),
          old: [settled(sizes.old[0], matches)],
        });
        expect(next.active).toBeGreaterThanOrEqual(sizes.active);
        expect(next.old[0]).toBeLessThanOrEqual(sizes.old[0]);
        sizes = next;
      }
      expect(sizes).toEqual({ active: replicas - matches, old: [0] });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
