import { setImmediate as promisesSettled } from "node:timers/promises";
import sortedBtree from "sorted-btree";
import type { Clock } from "../../src/support/clock.ts";

const BTree = sortedBtree.default;

/** Runs timers one at a time, in a fixed order, as fast as they can go. */
export class VirtualClock implements Clock {
  #time = Date.parse("2030-01-07T12:00:00Z");
  #serial = 0;
  readonly #timers = new BTree(undefined, (a, b) => a.at - b.at || a.serial - b.serial);

  now() {
    return this.#time;
  }

  after(delayMs, action) {
    const key = { at: this.#time + Math.max(0, delayMs), serial: this.#serial++ };
    this.#timers.set(key, action);
    return () => void this.#timers.delete(key);
  }

  /** Says whether `isDone` held before the time was up. */
  async run(ms, isDone = () => false) {
    const end = this.#time + ms;
    for (await promisesSettled(); !isDone(); await promisesSettled()) {
      const next = this.#timers.minKey();
      if (!next || next.at > end) {
        this.#time = end;
        return false;
      }
      const action = this.#timers.get(next);
      this.#timers.delete(next);
      this.#time = next.at;
      action();
    }
    return true;
  }
}
