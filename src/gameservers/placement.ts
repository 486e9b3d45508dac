// Where a server is, as its status tells players.
import { isIP } from "node:net";
import type { Node, Pod } from "../resources/core.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { withPodIps, withStatus } from "../resources/states.ts";
import { withAssignedPorts } from "./autopilot.ts";
import { statusPorts } from "./port-shapes.ts";

const PREFERENCE = ["ExternalDNS", "ExternalIP", "InternalDNS", "InternalIP"];

export function addressOf({ status }: Node): string | undefined {
  for (const wanted of PREFERENCE) {
    const found = status?.addresses?.find(
      ({ type, address }) => type === wanted && (type.endsWith("DNS") ? address : isIP(address)),
    );
    if (found) return found.address;
  }
  return undefined;
}

/** Gives `server` itself if the node has no address yet. */
export function placedOn(server: GameServer, pod: Pod, node: Node): GameServer {
  const address = addressOf(node);
  if (!address) return server;
  const spec = server.status.address ? server.spec : withAssignedPorts(server.spec, pod);
  const place = {
    address,
    addresses: node.status?.addresses,
    nodeName: node.metadata.name,
    ports: statusPorts(spec),
  };
  return withPodAddresses(withStatus({ ...server, spec }, place), pod);
}

/** A Pod gets its addresses some time after its node. */
export function withPodAddresses(server: GameServer, { status }: Pod): GameServer {
  return withPodIps(server, status?.podIPs?.map(({ ip }) => ip) ?? []);
}

export function placedForDevelopment(server: GameServer, address: string): GameServer {
  const addresses = [{ type: "InternalIP", address }];
  return withStatus(server, { address, addresses, nodeName: address, ports: statusPorts(server.spec) });
}
