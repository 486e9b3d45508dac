import { useEffect, useRef, useState } from "preact/hooks";
import type { DeathView, ServerDetail, ServerRow } from "../views.ts";
import { send, usePolled } from "./api.ts";
import { Dialog, State } from "./parts.tsx";

const LOG_LENGTH_MAX = 100_000;
const NEAR_THE_END_PX = 40;

export function ServerDialog({
  server: { namespace, name },
  onClose,
}: {
  server: ServerRow;
  onClose: () => void;
}) {
  const { value: server, error } = usePolled<ServerDetail>("server", { namespace, name });
  return (
    <Dialog title={name} kind="drawer" onClose={onClose}>
      {server && (
        <p class="legend">
          <State state={server.state} /> <code>{server.endpoint}</code> {server.node}
        </p>
      )}
      {(error ?? server?.waitingFor) && <p class="problem">{error ?? server?.waitingFor}</p>}
      <h3>Timeline</h3>
      <ol class="timeline">
        {server?.timeline.map(({ at, text }, i) => (
          <li key={i}>
            <time>{new Date(at).toLocaleTimeString()}</time> <State state={text} />
          </li>
        ))}
      </ol>
      {server?.tallies[0] && <h3>Counters and lists</h3>}
      {server?.tallies.map((tally, i) => (
        <label key={i} class="line">
          <span>{tally.name}</span> <progress value={Number(tally.count)} max={Number(tally.capacity) || 1} />{" "}
          {tally.count} of {tally.capacity}
        </label>
      ))}
      <h3>Labels</h3>
      <p class="labels">
        {server?.labels.map(([key, value]) => (
          <code key={key}>
            {key}={value}
          </code>
        ))}
      </p>
      <h3>Log</h3>
      <Log path="log" namespace={namespace} name={name} />
    </Dialog>
  );
}

export function DeathDialog({ death, onClose }: { death: DeathView; onClose: () => void }) {
  return (
    <Dialog title={death.name} kind="drawer" onClose={onClose}>
      <p class="problem">
        {death.cause}: {death.details}
      </p>
      <h3>Last lines</h3>
      <Log path="last-log" namespace={death.namespace} name={death.uid} />
    </Dialog>
  );
}

function Log({ path, namespace, name }: { path: string; namespace: string; name: string }) {
  const [text, setText] = useState("");
  const pane = useRef<HTMLPreElement>(null);
  const isFollowing = useRef(true);
  useEffect(() => {
    const stop = new AbortController();
    const append = (more: string) => setText((earlier) => (earlier + more).slice(-LOG_LENGTH_MAX));
    send("GET", path, { namespace, name }, stop.signal)
      .then(({ body }) =>
        body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: append })),
      )
      .catch((error: Error) => stop.signal.aborted || append(`\n(${error.message})`));
    return () => stop.abort();
  }, [path, namespace, name]);
  useEffect(() => {
    if (isFollowing.current) pane.current?.scrollTo(0, pane.current.scrollHeight);
  }, [text]);
  const onScroll = ({
    currentTarget: { scrollHeight, scrollTop, clientHeight },
  }: {
    currentTarget: HTMLElement;
  }) => {
    isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
  };
  return (
    <pre ref={pane} role="log" aria-label="Log" tabIndex={0} onScroll={onScroll}>
      {text}
    </pre>
  );
}
