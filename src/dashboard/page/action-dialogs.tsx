import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { FleetView, NodeView } from "../views.ts";
import { send } from "./api.ts";
import { count, Dialog } from "./parts.tsx";

interface Closable {
  onClose: () => void;
}

/** Stays open, with the reason, if the action is refused. */
function Confirmation(
  props: Closable & { title: string; verb: string; act: () => Promise<unknown>; children: ComponentChildren },
) {
  const [error, setError] = useState("");
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const dialog = (event.currentTarget as HTMLElement).closest("dialog");
    props.act().then(
      () => dialog?.close(),
      ({ message }: Error) => setError(message),
    );
  };
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <form class="confirmation" onSubmit={onSubmit}>
        {props.children}
        {error && (
          <p class="problem" role="alert">
            {error}
          </p>
        )}
        <button class="primary">{props.verb}</button>
      </form>
    </Dialog>
  );
}

export function ScaleDialog({ fleet, onClose }: Closable & { fleet: FleetView }) {
  const { namespace, name, autoscaler } = fleet;
  const [replicas, setReplicas] = useState(String(fleet.desired));
  const inUse = fleet.allocated + fleet.reserved;
  return (
    <Confirmation
      title={`Scale ${name}`}
      verb="Scale"
      onClose={onClose}
      act={() => send("POST", "scale", { namespace, name, replicas })}
    >
      <label class="line">
        <span>Replicas</span>
        <input
          type="number"
          min={0}
          required
          value={replicas}
          onFocus={({ currentTarget }) => currentTarget.select()}
          onInput={({ currentTarget }) => setReplicas(currentTarget.value)}
        />
      </label>
      {inUse > 0 && Number(replicas) <= inUse && (
        <p class="problem">
          {count(inUse, "match", "matches")} in play will go on, but no server will be Ready for the next one.
        </p>
      )}
      {autoscaler && <p>Autoscaler {autoscaler.name} sizes this fleet, and may change it back.</p>}
    </Confirmation>
  );
}

export function DrainDialog({ node, onClose }: Closable & { node: NodeView }) {
  const { name, standing, matches, idle } = node;
  const isDrained = standing === "draining" || standing === "closed";
  const verb = isDrained ? "Uncordon" : "Drain";
  return (
    <Confirmation
      title={`${verb} ${name}`}
      verb={verb}
      onClose={onClose}
      act={() => send("POST", "drain", { name, ...(isDrained && { undo: 1 }) })}
    >
      <p>
        {isDrained
          ? "The node will take game servers again."
          : `The node will take no new servers. ${count(idle, "idle server")} will leave it, and it will wait for ${count(matches, "match", "matches")} in play.`}
      </p>
    </Confirmation>
  );
}
