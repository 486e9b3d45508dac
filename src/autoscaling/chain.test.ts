import { expect, test } from "vitest";
import { running } from "../../test/support/policies.ts";
import type { ChainEntry } from "../resources/autoscaler.ts";
import { DEFAULT_GATES } from "../resources/gates.ts";

const buffer = (bufferSize: number) => ({ type: "Buffer", buffer: { bufferSize, maxReplicas: 99 } }) as const;
const broken: ChainEntry = {
  id: "seats",
  type: "Counter",
  counter: { key: "no", bufferSize: 1, maxCapacity: 9 },
};
const afternoon: ChainEntry = {
  id: "afternoon",
  type: "Schedule",
  schedule: { activePeriod: { startCron: "0 13 * * *", duration: "1h" }, policy: buffer(20) },
};
const chain = (...entries: ChainEntry[]) => running({ type: "Chain", chain: entries });

test("the first entry that answers wins", async () => {
  const { ask, clock } = chain(afternoon, buffer(2));
  expect(await ask()).toMatchObject({ replicas: 2, entry: { id: "1", type: "Buffer" } });
  await clock.pass(3_600_000);
  expect(await ask()).toMatchObject({ replicas: 20, entry: { id: "afternoon", type: "Schedule" } });
});

test("a failing entry is passed over, and remembered", async () => {
  const failure = `entry "seats" failed: the Fleet's template has no counter "no"`;
  expect(await chain(broken, buffer(2)).ask()).toMatchObject({ replicas: 2, entry: { failures: [failure] } });
  await expect(chain(broken, afternoon).ask()).rejects.toThrow(failure);
});

test("a chain of inactive schedules is inactive, not broken", async () => {
  expect(await chain(afternoon).ask()).toMatchObject({ kind: "inactive" });
});

test("a stored policy that cannot run fails its evaluation, and nothing else", async () => {
  await expect(chain().ask()).rejects.toThrow('no "chain" block');
  await expect(running({ type: "Wasm" }, DEFAULT_GATES).ask()).rejects.toThrow("gate WasmAutoscaler");
});
