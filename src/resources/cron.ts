// The cron grammar that Agones accepts: five fields, a descriptor such as `@daily`, or `@every 1h`.
import { parseDuration } from "../support/duration.ts";
import { own } from "../support/json.ts";

export interface Calendar {
  kind: "calendar";
  minutes: ReadonlySet<number>;
  hours: ReadonlySet<number>;
  days: ReadonlySet<number>;
  months: ReadonlySet<number>;
  weekdays: ReadonlySet<number>;
  /** When both the day of the month and the day of the week are restricted, a match of either is enough. */
  eitherDay: boolean;
}

export type Cron = Calendar | { kind: "every"; periodMs: number };

interface Field {
  label: string;
  min: number;
  max: number;
  /** In order, from `min`. */
  names?: string[];
}

const MINUTE: Field = { label: "minute", min: 0, max: 59 };
const HOUR: Field = { label: "hour", min: 0, max: 23 };
const DAY: Field = { label: "day of the month", min: 1, max: 31 };
const MONTH: Field = {
  label: "month",
  min: 1,
  max: 12,
  names: ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
};
const WEEKDAY: Field = {
  label: "day of the week",
  min: 0,
  max: 6,
  names: ["sun", "mon", "tue", "wed", "thu", "fri", "sat"],
};

const DESCRIPTORS = {
  "@yearly": "0 0 1 1 *",
  "@annually": "0 0 1 1 *",
  "@monthly": "0 0 1 * *",
  "@weekly": "0 0 * * 0",
  "@daily": "0 0 * * *",
  "@midnight": "0 0 * * *",
  "@hourly": "0 * * * *",
};

const EVERY = "@every ";
const TERM = /^(?:[*?]|(?<from>\w+)(?:-(?<to>\w+))?)(?:\/(?<step>\d+))?$/;
const UNRESTRICTED = /(^|,)[*?](\/1)?(,|$)/;

/** Throws an error that says what is wrong with `text`. */
export function parseCron(text: string): Cron {
  if (text.includes("TZ")) throw new Error("must not name a time zone; set timezone instead");
  if (text.startsWith(EVERY)) {
    const periodMs = parseDuration(text.slice(EVERY.length));
    if (periodMs === undefined) throw new Error("@every must be followed by a duration such as 1h30m");
    return { kind: "every", periodMs: Math.max(1000, periodMs) };
  }
  const [minute, hour, day, month, weekday, extra] = (own(DESCRIPTORS, text) ?? text).trim().split(/\s+/);
  if (!minute || !hour || !day || !month || !weekday || extra) {
    throw new Error("must be five fields (minute, hour, day, month, weekday) or a descriptor such as @daily");
  }
  return {
    kind: "calendar",
    minutes: parseField(minute, MINUTE),
    hours: parseField(hour, HOUR),
    days: parseField(day, DAY),
    months: parseField(month, MONTH),
    weekdays: parseField(weekday, WEEKDAY),
    eitherDay: !UNRESTRICTED.test(day) && !UNRESTRICTED.test(weekday),
  };
}

function parseField(text: string, field: Field): Set<number> {
  const values = new Set<number>();
  for (const term of text.split(",")) {
    const groups = TERM.exec(term)?.groups;
    if (!groups)
      throw new Error(`the ${field.label} "${term}" must be a value, a range or *, with any /step`);
    const { from, to, step } = groups;
    const first = from ? parseValue(from, field) : field.min;
    // `5/15` runs from 5 to the end of the field.
    const last = to ? parseValue(to, field) : from && !step ? first : field.max;
    const stride = Number(step ?? 1);
    if (last < first || stride === 0) throw new Error(`the ${field.label} "${term}" must run upwards`);
    for (let value = first; value <= last; value += stride) values.add(value);
  }
  return values;
}

function parseValue(text: string, { label, min, max, names = [] }: Field): number {
  const value = /^\d+$/.test(text) ? Number(text) : min + names.indexOf(text.toLowerCase());
  if (value < min || value > max) throw new Error(`the ${label} "${text}" must be from ${min} to ${max}`);
  return value;
}
