import { expect, test } from "vitest";
import { allocationStamp } from "./states.ts";

test("allocation stamps are times, and differ even when the clock stands still or goes back", () => {
  const times = [5000, 5000, 6000, 5000];
  const stamps = times.map((time) => allocationStamp(time));
  expect(stamps.map((stamp) => Date.parse(stamp))).toEqual(times);
  expect(new Set(stamps).size).toBe(times.length);
});
