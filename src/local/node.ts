import { isIP } from "node:net";
import { availableParallelism, hostname, totalmem } from "node:os";
import type { Store } from "../control/store.ts";
import { Nodes, typeOf } from "../resources/kinds.ts";
import { Annotation, Label } from "../resources/names.ts";
import type { Settings } from "../resources/settings.ts";

/** It is not the host's name, which a laptop changes with its network. */
export const NODE_NAME = "local";

/** Stores this machine as the one Node. `address` is what players are given. */
export async function registerNode(store: Store, address: string, { portRanges }: Settings): Promise<void> {
  const capacity = { cpu: String(availableParallelism()), memory: `${Math.floor(totalmem() / 1024)}Ki` };
  const status = {
    addresses: [
      { type: isIP(address) ? "ExternalIP" : "ExternalDNS", address },
      { type: "Hostname", address: hostname() },
    ],
    capacity,
    allocatable: capacity,
    conditions: [{ type: "Ready", status: "True" as const }],
  };
  const metadata = {
    annotations: { [Annotation.portRanges]: JSON.stringify(portRanges) },
    name: NODE_NAME,
    labels: { "kubernetes.io/hostname": NODE_NAME, [Label.onlyNode]: "true" },
  };
  const { items } = await store.list(Nodes, { fieldSelector: `metadata.name=${NODE_NAME}` });
  if (items.length > 0) await store.patch(Nodes, metadata, { metadata, status }, "status");
  else await store.create(Nodes, { ...typeOf(Nodes), metadata, status });
}
