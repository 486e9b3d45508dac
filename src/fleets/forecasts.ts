import type { Fleet } from "../resources/fleet.ts";

/** The size that a Fleet's autoscaler would give it with this status, if that can be told beforehand. */
export type Forecast = (fleet: Fleet) => number | undefined;

/** For `context.shared`: the autoscalers put their forecast here, and sets read it. */
export function forecasts(): { sizeOf: Forecast } {
  return { sizeOf: () => undefined };
}
