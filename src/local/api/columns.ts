// What `kubectl get` shows of each kind.
import { rulesFor } from "../../resources/admission.ts";
import type { Event, Node, Pod, Secret } from "../../resources/core.ts";
import { Events, type Kind, Leases, Namespaces, Nodes, Pods, Secrets } from "../../resources/kinds.ts";
import { isDeleting, type KubeObject } from "../../resources/meta.ts";
import { AGE_COLUMN, type Column } from "../../resources/rules.ts";
import { fieldReader } from "../store/field-path.ts";

export interface ShownColumn extends Omit<Column, "jsonPath"> {
  read(object: KubeObject): unknown;
}

const fromPath = ({ jsonPath, ...column }: Column): ShownColumn => ({
  ...column,
  read: fieldReader(jsonPath),
});
const field = (name: string, jsonPath: string) => fromPath({ name, type: "string", jsonPath });
const derived = <T>(name: string, read: (object: T) => unknown) =>
  ({ name, type: "string", read }) as ShownColumn;

const NAME = field("Name", ".metadata.name");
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
  [Nodes, [NAME, derived("Status", nodeState), field("Address", ".status.addresses[0].address"), AGE]],
  [Namespaces, [NAME, field("Status", ".status.phase"), AGE]],
  [
    Secrets,
    [NAME, field("Type", ".type"), derived<Secret>("Data", ({ data = {} }) => Object.keys(data).length), AGE],
  ],
  [Leases, [NAME, field("Holder", ".spec.holderIdentity"), AGE]],
  [
    Events,
    [
      fromPath({ name: "Last Seen", type: "date", jsonPath: ".lastTimestamp" }),
      field("Type", ".type"),
      field("Reason", ".reason"),
      derived<Event>("Object", ({ involvedObject: { kind, name } }) => `${kind.toLowerCase()}/${name}`),
      field("Message", ".message"),
    ],
  ],
]);

export function columnsOf(kind: Kind): ShownColumn[] {
  return CORE_COLUMNS.get(kind) ?? [NAME, ...(rulesFor(kind)?.columns.map(fromPath) ?? [])];
}
