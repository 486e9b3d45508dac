/** Gives a Date whose UTC fields read as the wall clock does at that instant. */
export type WallClock = (epochMs: number) => Date;

/** Throws unless `zone` is an IANA name, or `Local` for this machine's zone. */
export function wallClockIn(zone: string): WallClock {
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone: zone === "Local" ? undefined : zone,
    timeZoneName: "longOffset",
  });
  return (epochMs) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(epochMs)) ?? [];
    const offsetMs = (Number(hours) * 60 + Number(minutes)) * 60_000;
    return new Date(sign === "-" ? epochMs - offsetMs : epochMs + offsetMs);
  };
}
