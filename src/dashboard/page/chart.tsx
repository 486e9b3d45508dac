import type { FleetView } from "../views.ts";
import { formatAge } from "../../support/duration.ts";
import { number } from "./parts.tsx";

const [WIDTH, HEIGHT] = [300, 64];

/** Servers in use, with the Ready ones stacked on them. */
export function Chart({ history, sampleSeconds }: { history: FleetView["history"]; sampleSeconds: number }) {
  const samples = history.length > 1 ? history : [...history, ...history];
  const peak = Math.max(1, ...samples.map(({ inUse, ready }) => inUse + ready));
  const span = formatAge(history.length * sampleSeconds * 1000);
  const line = (of: (sample: FleetView["history"][number]) => number) =>
    samples.map(
      (sample, i) => `${(i * WIDTH) / (samples.length - 1)},${HEIGHT - (of(sample) * (HEIGHT - 4)) / peak}`,
    );
  const [lower, upper] = [line(({ inUse }) => inUse), line(({ inUse, ready }) => inUse + ready)];
  return (
    <figure class="chart">
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Servers over the last ${span}, at most ${peak}`}
      >
        <polygon class="ready" points={[...upper, ...lower.toReversed()].join(" ")} />
        <polygon class="allocated" points={[...lower, `${WIDTH},${HEIGHT}`, `0,${HEIGHT}`].join(" ")} />
        <polyline class="ready" points={upper.join(" ")} />
        <polyline class="allocated" points={lower.join(" ")} />
      </svg>
      <figcaption>
        <span>last {span}</span>
        <span>peak {number(peak)}</span>
      </figcaption>
    </figure>
  );
}
