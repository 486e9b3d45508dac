// The progress display while fleets fill.
import { follow } from "../control/follow.ts";
import type { Fleet } from "../resources/fleet.ts";
import { Fleets } from "../resources/kinds.ts";
import { systemClock } from "../support/clock.ts";
import { CommandError, Exit } from "./exit.ts";
import { type FleetProgress, progressOf, progressLine } from "./fleet-progress.ts";
import { LiveLine } from "./live-line.ts";
import type { WaitOptions } from "./options.ts";
import { type Session, sourceFor } from "./session.ts";
import { labelOf } from "./targets.ts";

/** Someone at a terminal watches it fill; a script goes on at once unless it says `--wait`. */
export async function showFilling(session: Session, fleets: Fleet[], options: WaitOptions): Promise<void> {
  if (!(options.wait ?? process.stderr.isTTY)) return;
  const deadline = Date.now() + options.timeout;
  for (const fleet of fleets) await untilFilled(session, fleet, deadline - Date.now());
}

async function untilFilled(session: Session, fleet: Fleet, timeoutMs: number): Promise<void> {
  const { name, namespace } = fleet.metadata;
  const label = labelOf(Fleets, name);
  const line = new LiveLine();
  const done = new AbortController();
  const cancelTimeout = systemClock.after(timeoutMs, () => done.abort());
  let progress: FleetProgress | undefined = progressOf(fleet);

  const show = (current: Fleet | undefined) => {
    progress = current && progressOf(current);
    if (progress) line.show(`${label}  ${progressLine(progress, line.isLive)}`);
    if (!progress || progress.isFilled) done.abort();
  };
  show(fleet);
  await follow(
    sourceFor(session, done.signal),
    Fleets,
    { namespace, fieldSelector: `metadata.name=${name}` },
    {
      replace: ({ items }) => show(items[0]),
      apply(event) {
        if (event.type !== "BOOKMARK") show(event.type === "DELETED" ? undefined : event.object);
      },
    },
  );
  cancelTimeout();
  line.end();

  if (!progress) throw new Error(`${label} was deleted while it was filling`);
  if (!progress.isFilled) {
    const why = progress.obstacle ?? `see \`regatta describe ${label}\``;
    throw new CommandError(Exit.timedOut, `${label} is stored, but did not fill in time: ${why}`);
  }
}
