import type { SchedulePolicy } from "../resources/autoscaler.ts";
import { type Calendar, parseCron } from "../resources/cron.ts";
import type { Clock } from "../support/clock.ts";
import { parseDuration } from "../support/duration.ts";
import { type WallClock, wallClockIn } from "../support/time-zone.ts";
import type { Evaluate } from "./decision.ts";

/** A window opens this long before its firing, so that servers are Ready on time. */
const LEAD_MS = 90_000;
const MINUTE_MS = 60_000;
/** Any calendar that ever fires does so within eight years, the longest wait for a 29 February. */
const LOOK_BACK_MAX_MS = 8 * 366 * 24 * 60 * MINUTE_MS;

export function schedulePolicy(schedule: SchedulePolicy, inner: Evaluate, clock: Clock): Evaluate {
  return async (view) => {
    const reason = whyInactive(schedule, clock.now());
    if (reason) return { kind: "inactive", reason };
    const answer = await inner(view);
    return answer.kind === "size" ? { ...answer, isScheduled: true } : answer;
  };
}

/** Undefined while the schedule is active. */
export function whyInactive(
  { between, activePeriod }: Omit<SchedulePolicy, "policy">,
  now: number,
): string | undefined {
  const { start, end } = between ?? {};
  if (start && now < Date.parse(start)) return `the schedule starts at ${start}`;
  if (end && now > Date.parse(end)) return `the schedule ended at ${end}`;

  const { timezone, startCron, duration } = activePeriod ?? {};
  if (!startCron || !duration) return undefined;
  const cron = parseCron(startCron);
  const after = now - Math.min(parseDuration(duration) ?? 0, LOOK_BACK_MAX_MS);
  const before = now + LEAD_MS;
  const isOpen =
    cron.kind === "every"
      ? nextMultiple(after, cron.periodMs, start ? Date.parse(start) : 0) < before
      : firesBetween(cron, wallClockIn(timezone || "UTC"), after, before);
  return isOpen ? undefined : `the schedule is outside its windows ("${startCron}" for ${duration})`;
}

function nextMultiple(after: number, periodMs: number, origin: number): number {
  return origin + (Math.floor((after - origin) / periodMs) + 1) * periodMs;
}

/**
 * Walks real time and reads the wall clock, so a time that daylight saving skips never fires and one that
 * it repeats fires twice. Both bounds are exclusive.
 */
function firesBetween(calendar: Calendar, wallClock: WallClock, after: number, before: number): boolean {
  for (let at = nextMultiple(after, MINUTE_MS, 0); at < before;) {
    const minutes = minutesToSkip(calendar, wallClock(at));
    if (minutes === 0) return true;
    at += minutes * MINUTE_MS;
  }
  return false;
}

/** 0 if the calendar fires at `wall`; otherwise a number of minutes in which it cannot. */
function minutesToSkip(calendar: Calendar, wall: Date): number {
  const [hour, minute] = [wall.getUTCHours(), wall.getUTCMinutes()];
  // Stops three hours short of midnight, since clocks may go forward on the way.
  if (!firesOnDay(calendar, wall)) return Math.max(1, 21 - hour) * 60 - minute;
  if (!calendar.hours.has(hour)) return 60 - minute;
  return calendar.minutes.has(minute) ? 0 : 1;
}

function firesOnDay({ months, days, weekdays, eitherDay }: Calendar, wall: Date): boolean {
  const [isDay, isWeekday] = [days.has(wall.getUTCDate()), weekdays.has(wall.getUTCDay())];
  return months.has(wall.getUTCMonth() + 1) && (eitherDay ? isDay || isWeekday : isDay && isWeekday);
}
