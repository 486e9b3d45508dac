import { useState } from "preact/hooks";
import type { FleetView, Overview } from "../views.ts";
import { Chart } from "./chart.tsx";
import { Bar, count, number, Section } from "./parts.tsx";

export interface FleetActions {
  onScale: (fleet: FleetView) => void;
  onAllocate: (fleet: FleetView) => void;
}

const SHOWN_AT_FIRST = 12;

export function Fleets({
  overview: { fleets, sampleSeconds },
  ...actions
}: FleetActions & { overview: Overview }) {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  return (
    <Section title="Fleets">
      {fleets.length === 0 && (
        <p class="card empty">
          No fleet yet. Start one with <code>regatta apply -f fleet.yaml</code>
        </p>
      )}
      <div class="fleets">
        {fleets.slice(0, shown).map((fleet) => (
          <Fleet key={`${fleet.namespace}/${fleet.name}`} {...{ fleet, sampleSeconds }} {...actions} />
        ))}
      </div>
      {fleets.length > shown && (
        <button class="more" onClick={() => setShown(shown * 2)}>
          Show more of {number(fleets.length)}
        </button>
      )}
    </Section>
  );
}

function Fleet({
  fleet,
  sampleSeconds,
  onScale,
  onAllocate,
}: FleetActions & { fleet: FleetView; sampleSeconds: number }) {
  const {
    name,
    namespace,
    desired,
    allocated,
    reserved,
    ready,
    starting,
    failed,
    rollout,
    autoscaler,
    obstacle,
  } = fleet;
  const parts = { allocated, reserved, ready, starting, failed };
  return (
    <article class="card fleet" aria-label={`Fleet ${name}`}>
      <div class="heading">
        <h3>
          {name}{" "}
          <small>
            {namespace} · {count(desired, "replica")}
          </small>
        </h3>
        <div class="actions">
          <button onClick={() => onScale(fleet)}>Scale</button>
          <button onClick={() => onAllocate(fleet)}>Allocate</button>
        </div>
      </div>
      <Bar parts={parts} whole={Math.max(1, desired, allocated + reserved + ready + starting + failed)} />
      <p class="legend">
        {Object.entries(parts).map(
          ([tone, value]) =>
            (value > 0 || tone === "ready" || tone === "allocated") && (
              <span key={tone} class={`dotted ${tone}`}>
                <b>{number(value)}</b> {tone}
              </span>
            ),
        )}
      </p>
      <Chart history={fleet.history} sampleSeconds={sampleSeconds} />
      {rollout && (
        <label class="line">
          <span>Rollout</span>
          <progress value={rollout.updated} max={rollout.total || 1} /> {number(rollout.updated)} of{" "}
          {number(rollout.total)} updated
        </label>
      )}
      {autoscaler && (
        <p class="line">
          <span>Autoscaler</span> wants {number(autoscaler.desired)}: {autoscaler.reason}
        </p>
      )}
      {obstacle && <p class="problem">{obstacle}</p>}
    </article>
  );
}
