import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { takingTurns } from "./turns.ts";

test("callers go on in groups and in order, latecomers too, and a lone one at once", async () => {
  const turn = takingTurns(2);
  const begun = [];
  const arrive = (...names) =>
    names.forEach((name) => void Promise.resolve(turn()).then(() => begun.push(name)));
  arrive(1, 2, 3, 4, 5);
  await nextTurn();
  expect(begun).toEqual([1, 2, 3, 4]);
  arrive(6, 7);
  for (let turns = 0; turns < 3; turns++) await nextTurn();
  expect(begun).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(turn()).toBeUndefined();
});
