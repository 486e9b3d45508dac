import { type ComponentChildren, render } from "preact";
import { useState } from "preact/hooks";
import type { FleetView, Overview } from "../views.ts";
import { DrainDialog, ScaleDialog } from "./action-dialogs.tsx";
import { logIn, send, usePolled } from "./api.ts";
import { Fleets } from "./fleets.tsx";
import { Nodes } from "./nodes.tsx";
import { number } from "./parts.tsx";
import { DeathDialog, ServerDialog } from "./server-dialogs.tsx";
import { Deaths, Servers } from "./servers.tsx";
import "./style.css";

interface Answer {
  gameServerName: string;
  address?: string;
  ports?: { port: number }[];
  message?: string;
}

function App() {
  const { value: overview, error } = usePolled<Overview>("overview");
  const [dialog, setDialog] = useState<ComponentChildren>(null);
  const [notice, setNotice] = useState("");
  const onClose = () => setDialog(null);
  const problem = error ?? (overview?.isStale && "The API cannot be reached, so this may be out of date.");

  async function allocate({ namespace, name }: FleetView) {
    const answer = (await (await send("POST", "allocate", { namespace, name })).json()) as Answer;
    const { gameServerName, address, ports, message = `No server of ${name} is Ready.` } = answer;
    return gameServerName ? `Allocated ${gameServerName} at ${address}:${ports?.[0]?.port ?? ""}` : message;
  }

  return (
    <>
      <header>
        <h1>
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M13 2v14h8zM11 6v10H4zM3 18h18l-3 4H6z" />
          </svg>
          Regatta
        </h1>
        <p role="status">{notice}</p>
        {overview && <small class={`dotted ${problem ? "failed" : "ready"}`}>{overview.api}</small>}
      </header>
      <main>
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        {overview && (
          <>
            <Figures overview={overview} />
            <Fleets
              overview={overview}
              onScale={(fleet) => setDialog(<ScaleDialog fleet={fleet} onClose={onClose} />)}
              onAllocate={(fleet) =>
                void allocate(fleet).then(setNotice, ({ message }: Error) => setNotice(message))
              }
            />
            <Nodes
              nodes={overview.nodes}
              onChoose={(node) => setDialog(<DrainDialog node={node} onClose={onClose} />)}
            />
            <div class="columns">
              <Servers onChoose={(server) => setDialog(<ServerDialog server={server} onClose={onClose} />)} />
              <Deaths
                deaths={overview.deaths}
                onChoose={(death) => setDialog(<DeathDialog death={death} onClose={onClose} />)}
              />
            </div>
          </>
        )}
      </main>
      {dialog}
    </>
  );
}

function Figures({ overview: { totals, allocation } }: { overview: Overview }) {
  const { perSecond, refusedPerSecond, meanMs, p99Ms } = allocation ?? {};
  const figures: [string, number | undefined, string?][] = [
    ["Matches in play", totals.allocated],
    ["Ready", totals.ready],
    ["Starting", totals.starting],
    ["Allocations", perSecond, "/s"],
    [p99Ms ? `Latency · 99% within ${p99Ms} ms` : "Latency", meanMs, " ms"],
    ["Refusals", refusedPerSecond, "/s"],
  ];
  return (
    <dl class="figures card">
      {figures.map(([label, value, unit], i) => (
        <div key={i}>
          <dt>{label}</dt>
          <dd>
            {value === undefined ? "–" : number(value)}
            {value !== undefined && <small>{unit}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

await logIn();
render(<App />, document.body);
