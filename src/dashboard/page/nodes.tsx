import type { NodeView } from "../views.ts";
import { Bar, count, number, Section } from "./parts.tsx";

/** Each bar is drawn against the fullest node, so that good packing shows as full bars and empty ones. */
export function Nodes({ nodes, onChoose }: { nodes: NodeView[]; onChoose: (node: NodeView) => void }) {
  if (nodes.length === 0) return null;
  const fullest = nodes.reduce((most, { matches, idle }) => Math.max(most, matches + idle), 1);
  const inUse = nodes.filter(({ matches, idle }) => matches + idle > 0).length;
  return (
    <Section
      title="Nodes"
      aside={
        <small>
          {number(inUse)} of {number(nodes.length)} in use · choose one to drain it
        </small>
      }
    >
      <div class="card">
        <div class="nodes">
          {nodes.map((node) => (
            <button key={node.name} class={`node ${node.standing}`} onClick={() => onChoose(node)}>
              <b>{node.name}</b>
              <Bar parts={{ allocated: node.matches, ready: node.idle }} whole={fullest} />
              <small>
                {node.standing === "open"
                  ? `${count(node.matches, "match", "matches")}, ${number(node.idle)} idle`
                  : node.standing}
              </small>
            </button>
          ))}
        </div>
        {nodes.map(
          ({ name, standing, heldBy }) =>
            heldBy && (
              <p key={name} class="line">
                <span>{name}</span> {standing}, held up by {heldBy}
              </p>
            ),
        )}
      </div>
    </Section>
  );
}
