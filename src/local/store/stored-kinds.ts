// Every kind that one machine stores. Kubernetes' own are checked only as far as Regatta reads them.
import { ALL_RULES } from "../../resources/admission.ts";
import { Events, type Kind, Leases, Namespaces, Nodes, Pods, Secrets } from "../../resources/kinds.ts";
import { flag, listOf, open, text, textMap, whole } from "../../resources/plain-schemas.ts";
import type { Schema } from "../../resources/schema.ts";

export interface CoreRules {
  kind: Kind;
  description: string;
  /** Of the whole object. Its metadata is checked apart. */
  schema: Schema;
  selectableFields?: string[];
}

const conditions = listOf(open({ type: text, status: text, reason: text, message: text }, ["type"]));
const containers = listOf(
  open({ name: text, ports: listOf(open({ hostPort: whole, protocol: text })) }, ["name"]),
);
const containerStatuses = listOf(open({ name: text, state: open(), lastState: open() }, ["name"]));
const involved = ["apiVersion", "kind", "namespace", "name", "uid"];

export const CORE_RULES: readonly CoreRules[] = [
  {
    kind: Pods,
    description: "The processes of one game server.",
    schema: open(
      {
        spec: open(
          {
            nodeName: text,
            containers,
            initContainers: containers,
            tolerations: listOf(open()),
            terminationGracePeriodSeconds: whole,
          },
          ["containers"],
        ),
        status: open({
          phase: text,
          podIPs: listOf(open({ ip: text }, ["ip"])),
          conditions,
          containerStatuses,
          initContainerStatuses: containerStatuses,
        }),
      },
      ["spec"],
    ),
    selectableFields: ["spec.nodeName", "status.phase"],
  },
  {
    kind: Nodes,
    description: "This machine.",
    schema: open({
      spec: open({
        unschedulable: flag,
        taints: listOf(open({ key: text, effect: text }, ["key", "effect"])),
      }),
      status: open({
        addresses: listOf(open({ type: text, address: text }, ["type", "address"])),
        allocatable: open(),
        conditions,
      }),
    }),
  },
  {
    kind: Namespaces,
    description: "A scope for names. Deleting one deletes all that is in it.",
    schema: open({ status: open({ phase: text }) }),
    selectableFields: ["status.phase"],
  },
  {
    kind: Events,
    description: "Something that happened to an object. It is kept for an hour.",
    schema: open(
      {
        involvedObject: open(Object.fromEntries(involved.map((field) => [field, text]))),
        type: text,
        reason: text,
        message: text,
        lastTimestamp: text,
      },
      ["involvedObject"],
    ),
    selectableFields: ["type", "reason", ...involved.map((field) => `involvedObject.${field}`)],
  },
  {
    kind: Secrets,
    description: "Credentials, such as the client certificate for another cluster's allocator.",
    schema: open({
      type: { ...text, default: "Opaque" },
      data: {
        type: "object",
        additionalProperties: { ...text, pattern: "^[A-Za-z0-9+/\\r\\n]*={0,2}\\s*$" },
      },
      stringData: textMap,
    }),
    selectableFields: ["type"],
  },
  {
    kind: Leases,
    description: "A lock that is held for a time.",
    schema: open({ spec: open({ holderIdentity: text, leaseDurationSeconds: whole, renewTime: text }) }),
  },
];

export const STORED_KINDS: readonly Pick<CoreRules, "kind" | "description" | "selectableFields">[] = [
  ...ALL_RULES,
  ...CORE_RULES,
];

/** The stored kind that an object, or a reference to one, names. */
export function storedKindOf(named: { apiVersion: string; kind: string }): Kind | undefined {
  return STORED_KINDS.find(({ kind }) => kind.kind === named.kind && kind.apiVersion === named.apiVersion)
    ?.kind;
}
