// What `kubectl get` and `regatta get` show of each kind.
import { rulesFor } from "./admission.ts";
import type { Event, Node, Pod, Secret } from "./core.ts";
import { Events, type Kind, Leases, Namespaces, Nodes, Pods, Secrets } from "./kinds.ts";
import { isDeleting, type KubeObject } from "./meta.ts";
import { AGE_COLUMN, type Column } from "./rules.ts";
import { fieldReader } from "../support/field-path.ts";

export interface ShownColumn extends Omit<Column, "jsonPath"> {
  read(object: KubeObject): unknown;
}

const fromPath = ({ jsonPath, ...column }: Column): ShownColumn => ({
  ...column,
  read: fieldReader(jsonPath),
});
export const textColumn = (name: string, jsonPath: string) => fromPath({ name, type: "string", jsonPath });
const derived = <T>(name: string, read: (object: T) => unknown) =>
  ({ name, type: "string", read }) as ShownColumn;

const NAME = textColumn("Name", ".metadata.name");
const AGE = fromPath(AGE_COLUMN);

function readiness({ status }: Pod): string {
  const containers = status?.containerStatuses ?? [];
  return `${containers.filter(({ ready }) => ready).length}/${containers.length}`;
}

function podState(pod: Pod): string | undefined {
  if (isDeleting(pod)) return "Terminating";
  const { containerStatuses = [], reason, phase } = pod.status ?? {};
  const reasons = containerStatuses.map(({ state }) => state?.waiting?.reason ?? state?.terminated?.reason);
  return reasons.find(Boolean) ?? reason ?? phase;
}

function restarts({ status }: Pod): number {
  return (status?.containerStatuses ?? []).reduce((sum, { restartCount = 0 }) => sum + restartCount, 0);
}

function nodeState({ spec, status }: Node): string {
  const isReady = status?.conditions?.find(({ type }) => type === "Ready")?.status === "True";
  return `${isReady ? "Ready" : "NotReady"}${spec?.unschedulable ? ",SchedulingDisabled" : ""}`;
}

const CORE_COLUMNS = new Map<Kind, ShownColumn[]>([
  [
    Pods,
    [NAME, derived("Ready", readiness), derived("Status", podState), derived("Restarts", restarts), AGE],
  ],
  [Nodes, [NAME, derived("Status", nodeState), textColumn("Address", ".status.addresses[0].address"), AGE]],
  [Namespaces, [NAME, textColumn("Status", ".status.phase"), AGE]],
  [
    Secrets,
    [
      NAME,
      textColumn("Type", ".type"),
      derived<Secret>("Data", ({ data = {} }) => Object.keys(data).length),
      AGE,
    ],
  ],
  [Leases, [NAME, textColumn("Holder", ".spec.holderIdentity"), AGE]],
  [
    Events,
    [
      fromPath({ name: "Last Seen", type: "date", jsonPath: ".lastTimestamp" }),
      textColumn("Type", ".type"),
      textColumn("Reason", ".reason"),
      derived<Event>("Object", ({ involvedObject: { kind, name } }) => `${kind.toLowerCase()}/${name}`),
      textColumn("Message", ".message"),
    ],
  ],
]);

export function columnsOf(kind: Kind): ShownColumn[] {
  return CORE_COLUMNS.get(kind) ?? [NAME, ...(rulesFor(kind)?.columns.map(fromPath) ?? [])];
}
