// Ports that collide: inside one Pod, whose containers share a network, and on a node.
import type { GameServerPort } from "../../resources/gameserver.ts";
import { Annotation, SIDECAR_PROBE_PORT } from "../../resources/names.ts";
import type { Findings } from "./findings.ts";
import type { ServerSource } from "./server-spec.ts";

/** Such as `7654/UDP`. */
function socketsOf(number: number | undefined, protocol: GameServerPort["protocol"]): string[] {
  if (number === undefined) return [];
  return (protocol === "TCPUDP" ? ["TCP", "UDP"] : [protocol]).map((each) => `${number}/${each}`);
}

export function checkPorts(sources: readonly ServerSource[], findings: Findings): void {
  const hostSockets = new Map<string, ServerSource>();
  for (const source of sources) {
    checkNames(source, findings);
    // A development server runs outside the cluster, with no Pod.
    if (source.manifest.metadata.annotations?.[Annotation.devAddress] !== undefined) continue;
    checkInsidePod(source, findings);
    checkOnNode(source, hostSockets, findings);
  }
}

function checkNames({ manifest, spec, path }: ServerSource, findings: Findings): void {
  const names = new Set<string>();
  for (const [i, { name }] of (spec.ports ?? []).entries()) {
    if (!name) continue;
    if (names.has(name))
      findings.error(manifest, `${path}.ports[${i}].name`, `an earlier port is named "${name}" too`);
    names.add(name);
  }
}

function checkInsidePod({ manifest, spec, path }: ServerSource, findings: Findings): void {
  const holders = new Map([[`${SIDECAR_PROBE_PORT}/TCP`, "the SDK server's health check"]]);
  const claim = (sockets: string[], holder: string, field: string) => {
    const taken = sockets.find((socket) => holders.has(socket));
    if (taken) findings.error(manifest, `${path}.${field}`, `${taken} collides with ${holders.get(taken)}`);
    for (const socket of sockets) if (!holders.has(socket)) holders.set(socket, holder);
  };
  claim(socketsOf(spec.sdkServer?.grpcPort, "TCP"), "the SDK's gRPC port", "sdkServer.grpcPort");
  claim(socketsOf(spec.sdkServer?.httpPort, "TCP"), "the SDK's HTTP port", "sdkServer.httpPort");
  for (const [i, { containerPort, protocol }] of (spec.ports ?? []).entries()) {
    claim(socketsOf(containerPort, protocol), `ports[${i}]`, `ports[${i}].containerPort`);
  }
}

function checkOnNode(source: ServerSource, holders: Map<string, ServerSource>, findings: Findings): void {
  const { manifest, spec, path, replicas } = source;
  for (const [i, { portPolicy, hostPort, protocol }] of (spec.ports ?? []).entries()) {
    if (portPolicy !== "Static") continue;
    const field = `${path}.ports[${i}].hostPort`;
    const sockets = socketsOf(hostPort, protocol);
    const taken = sockets.find((socket) => holders.has(socket));
    const holder = taken && holders.get(taken);
    if (holder === source) findings.error(manifest, field, `${taken} collides with an earlier port`);
    else if (holder) {
      const other = `${holder.manifest.file}:${holder.manifest.lineOf("metadata.name")}`;
      findings.warning(
        manifest,
        field,
        `${taken} collides with the servers of ${other} on any node that they share`,
      );
    } else if (replicas > 1 && hostPort) {
      findings.warning(
        manifest,
        field,
        `a Static port lets a node run only one of these ${replicas} servers`,
      );
    }
    for (const socket of sockets) holders.set(socket, source);
  }
}
