import { expect, test } from "vitest";
import { parseGates } from "./gates.ts";
import { checkPortRanges } from "./settings.ts";

test("a repeated gate means its last value", () => {
  expect(parseGates("PlayerTracking=false&PlayerTracking=true").PlayerTracking).toBe(true);
  expect(parseGates("PlayerTracking=true&PlayerTracking=false").PlayerTracking).toBe(false);
});

test("port ranges may be neighbours, and may not share a boundary", () => {
  const from = (min) => () =>
    checkPortRanges({ default: { min: 7000, max: 8000 }, more: { min, max: 9000 } });
  expect(from(8001)).not.toThrow();
  expect(from(8000)).toThrow("overlap");
});
