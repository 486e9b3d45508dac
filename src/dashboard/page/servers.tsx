import { useState } from "preact/hooks";
import { type DeathView, PAGE_ROWS, type ServerPage, type ServerRow } from "../views.ts";
import { usePolled } from "./api.ts";
import { age, number, Section, State } from "./parts.tsx";

export function Servers({ onChoose }: { onChoose: (server: ServerRow) => void }) {
  const [{ search, page }, setQuery] = useState({ search: "", page: 0 });
  const { total = 0, rows = [] } = usePolled<ServerPage>("servers", { search, page }).value ?? {};
  const filter = (
    <input
      type="search"
      aria-label="Filter servers"
      placeholder="Filter by name, state or node"
      value={search}
      onInput={({ currentTarget }) => setQuery({ search: currentTarget.value, page: 0 })}
    />
  );
  return (
    <Section title="Servers" aside={filter}>
      <div class="card flush">
        <table>
          <thead>
            <tr>
              <th>Name</th>
              <th>State</th>
              <th>Address</th>
              <th>Node</th>
              <th>Age</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={`${row.namespace}/${row.name}`}>
                <td>
                  <button class="link" onClick={() => onChoose(row)}>
                    {row.name}
                  </button>
                </td>
                <td>
                  <State state={row.state} />
                </td>
                <td>
                  <code>{row.endpoint}</code>
                </td>
                <td>{row.node}</td>
                <td>{age(row.createdAt)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <nav class="pager" aria-label="Pages of servers">
          <small>
            {rows.length > 0
              ? `${number(page * PAGE_ROWS + 1)}–${number(page * PAGE_ROWS + rows.length)}`
              : "None"}{" "}
            of {number(total)}
          </small>
          <button disabled={page === 0} onClick={() => setQuery({ search, page: page - 1 })}>
            Previous
          </button>
          <button
            disabled={(page + 1) * PAGE_ROWS >= total}
            onClick={() => setQuery({ search, page: page + 1 })}
          >
            Next
          </button>
        </nav>
      </div>
    </Section>
  );
}

export function Deaths({ deaths, onChoose }: { deaths: DeathView[]; onChoose: (death: DeathView) => void }) {
  return (
    <Section title="Recently ended">
      <ul class="card flush deaths">
        {deaths.length === 0 && <li class="empty">No server has ended.</li>}
        {deaths.map((death) => (
          <li key={death.uid}>
            <div class="heading">
              <span class={`dotted ${death.isFailure ? "failed" : "leaving"}`}>
                <b>{death.cause}</b>
                {death.wasInMatch && " in a match"}
              </span>
              <small>{age(death.endedAt)} ago</small>
            </div>
            {death.isFailure ? (
              <button class="link" onClick={() => onChoose(death)}>
                {death.name}
              </button>
            ) : (
              <span>{death.name}</span>
            )}
            <small>{death.details}</small>
          </li>
        ))}
      </ul>
    </Section>
  );
}
