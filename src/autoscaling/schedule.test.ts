import fc from "fast-check";
import { expect, test } from "vitest";
import { whyInactive } from "./schedule.ts";

const MINUTE_MS = 60_000;
const isOpen = (startCron: string, duration: string, at: string, timezone?: string) =>
  whyInactive({ activePeriod: { startCron, duration, timezone } }, Date.parse(at)) === undefined;

test("a schedule is active only between its start and end", () => {
  const between = { start: "2030-01-01T00:00:00Z", end: "2030-02-01T00:00:00+01:00" };
  const at = (time: string) => whyInactive({ between }, Date.parse(time));
  expect(at("2029-12-31T23:59:59Z")).toBe("the schedule starts at 2030-01-01T00:00:00Z");
  expect(at("2030-01-31T23:00:00Z")).toBeUndefined();
  expect(at("2030-01-31T23:00:01Z")).toMatch("the schedule ended");
});

test.each([
  ["0 18 * * *", "2h", "2030-01-07T17:58:29Z", false],
  ["0 18 * * *", "2h", "2030-01-07T17:58:31Z", true],
  ["0 18 * * *", "2h", "2030-01-07T19:59:59Z", true],
  ["0 18 * * *", "2h", "2030-01-07T20:00:00Z", false],
  ["0 18 * * *", "", "2030-01-07T03:00:00Z", true],
  ["0 22 * * fri", "50h", "2030-01-06T23:00:00Z", true],
  ["0 22 * * fri", "50h", "2030-01-07T00:00:00Z", false],
  ["0 0 8 * MON", "12h", "2030-01-07T06:00:00Z", true],
  ["0 0 8 * MON", "12h", "2030-01-08T06:00:00Z", true],
  ["0 0 8 * MON", "12h", "2030-01-09T06:00:00Z", false],
  ["5/15 * * * *", "1m", "2030-01-07T06:50:30Z", true],
  ["5/15 * * * *", "1m", "2030-01-07T06:45:30Z", false],
  ["@monthly", "24h", "2030-03-01T23:00:00Z", true],
  ["@every 1h", "10m", "2030-01-07T06:09:00Z", true],
  ["@every 1h", "10m", "2030-01-07T06:11:00Z", false],
  ["0 0 30 2 *", "2000000h", "2030-01-07T06:00:00Z", false],
])('"%s" for "%s" at %s: %s', (cron, duration, at, expected) => {
  expect(isOpen(cron, duration, at)).toBe(expected);
});

test.each([
  ["in winter", "0 18 * * *", "America/New_York", "2030-01-07T23:05:00Z", true],
  ["in summer", "0 18 * * *", "America/New_York", "2030-07-07T22:05:00Z", true],
  ["not at winter's hour in summer", "0 18 * * *", "America/New_York", "2030-07-07T23:05:00Z", false],
  ["at a quarter-hour offset", "0 18 * * *", "Asia/Kathmandu", "2030-01-07T12:20:00Z", true],
  ["not in an hour that is skipped", "30 2 * * *", "Europe/Paris", "2030-03-31T01:35:00Z", false],
  ["the first time that an hour comes", "30 2 * * *", "Europe/Paris", "2030-10-27T00:35:00Z", true],
  ["the second time that it comes", "30 2 * * *", "Europe/Paris", "2030-10-27T01:35:00Z", true],
])("a window opens by the zone's wall clock: %s", (_, cron, zone, at, expected) => {
  expect(isOpen(cron, "10m", at, zone)).toBe(expected);
});

test("around a change of the clocks, it agrees with reading the wall clock at every minute", () => {
  const changes = [
    ["Europe/Paris", "2030-03-31T01:00:00Z"],
    ["America/New_York", "2030-11-03T06:00:00Z"],
    ["America/Santiago", "2030-09-08T04:00:00Z"],
    ["Australia/Lord_Howe", "2030-10-05T15:30:00Z"],
  ] as const;
  const walls = changes.map(([timeZone, at]) => {
    const format = new Intl.DateTimeFormat("en-GB", {
      timeZone,
      weekday: "short",
      hour: "2-digit",
      minute: "2-digit",
    });
    const first = Date.parse(at) - 2880 * MINUTE_MS;
    const readings = Array.from({ length: 5760 }, (_, i) =>
      format.format(first + i * MINUTE_MS).replace(",", ""),
    );
    return { timeZone, first, readings };
  });
  const cases = fc.record({
    wall: fc.constantFrom(...walls),
    day: fc.constantFrom("Sat", "Sun", "Mon"),
    hour: fc.constantFrom("00", "01", "02", "03", "23"),
    minute: fc.constantFrom("00", "15", "30", "59"),
    now: fc.integer({ min: 2700, max: 5700 }),
    minutes: fc.integer({ min: 1, max: 2600 }),
  });
  const agrees = fc.property(cases, ({ wall, day, hour, minute, now, minutes }) => {
    const fired = wall.readings.slice(now - minutes + 1, now + 2).includes(`${day} ${hour}:${minute}`);
    const at = new Date(wall.first + now * MINUTE_MS).toISOString();
    expect(isOpen(`${minute} ${hour} * * ${day}`, `${minutes}m`, at, wall.timeZone)).toBe(fired);
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});
