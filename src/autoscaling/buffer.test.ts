import fc from "fast-check";
import { expect, test } from "vitest";
import { fleetWith } from "../../test/support/policies.ts";
import type { BufferPolicy } from "../resources/autoscaler.ts";
import { sizeForBuffer } from "./buffer.ts";

const size = (policy: BufferPolicy, allocatedReplicas: number, waiting = 0) =>
  sizeForBuffer(policy, { fleet: fleetWith({ allocatedReplicas }), waiting });

test.each([
  [{ bufferSize: 5, maxReplicas: 100 }, 8, 13, undefined],
  [{ bufferSize: "20%", minReplicas: 1, maxReplicas: 100 }, 8, 10, undefined],
  [{ bufferSize: "20%", minReplicas: 1, maxReplicas: 100 }, 9, 12, undefined],
  [{ bufferSize: "20%", minReplicas: 2, maxReplicas: 100 }, 0, 2, "minimum"],
  [{ bufferSize: 5, maxReplicas: 13 }, 8, 13, undefined],
  [{ bufferSize: 5, maxReplicas: 12 }, 8, 12, "maximum"],
])("%j with %i Allocated gives %i", (policy, allocated, replicas, limit) => {
  expect(size(policy, allocated)).toEqual({ replicas, limit, reason: expect.any(String) });
});

test("waiting requests count as allocations", () => {
  expect(size({ bufferSize: 2, maxReplicas: 100 }, 2, 3)).toEqual({
    replicas: 7,
    reason: "2 Allocated, 3 waiting and a buffer of 2",
  });
});

test("a percentage gives the smallest Fleet of which that share is spare", () => {
  const holds = (allocated: number, percent: number) => {
    const { replicas } = size({ bufferSize: `${percent}%`, maxReplicas: 2 ** 31 - 1 }, allocated);
    const isEnough = (total: number) => (total - allocated) * 100 >= total * percent;
    return isEnough(replicas) && !isEnough(replicas - 1);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 1e6 }), fc.integer({ min: 1, max: 99 }), holds), {
    seed: 1,
  });
});
