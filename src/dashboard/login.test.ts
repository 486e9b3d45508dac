import { expect, onTestFinished, test, vi } from "vitest";
import { CODE_LIFETIME_MS, Login } from "./login.ts";

test("a link that nobody has used expires, and a tab that is logged in does not", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [unused, used] = [new Login(), new Login()];
  const token = used.redeem(used.code);
  vi.advanceTimersByTime(CODE_LIFETIME_MS + 1);
  expect(unused.redeem(unused.code)).toBeUndefined();
  expect(used.admits(token)).toBe(true);
});
