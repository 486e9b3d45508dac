import type { GameServerPort, GameServerSpec, GameServerStatus } from "../resources/gameserver.ts";

export function withHostPort(port: GameServerPort, hostPort: number): GameServerPort {
  return {
    ...port,
    hostPort,
    containerPort: port.portPolicy === "Passthrough" ? hostPort : port.containerPort,
  };
}

/** A TCPUDP port as `NAME-tcp` and `NAME-udp`; any other as it is. */
export function twinsOf(port: GameServerPort): [GameServerPort, ...GameServerPort[]] {
  if (port.protocol !== "TCPUDP") return [port];
  const { name = "" } = port;
  return [
    { ...port, name: `${name}-tcp`, protocol: "TCP" },
    { ...port, name: `${name}-udp`, protocol: "UDP" },
  ];
}

/** The UDP twins go at the end, so that no port changes its position. */
export function splitProtocols(ports: GameServerPort[]): GameServerPort[] {
  const twins = ports.map(twinsOf);
  return [...twins.map(([first]) => first), ...twins.flatMap((both) => both.slice(1))];
}

export function statusPorts({ ports }: GameServerSpec): GameServerStatus["ports"] {
  return (ports ?? []).map(({ name, portPolicy, containerPort = 0, hostPort = 0 }) => ({
    name,
    port: portPolicy === "None" ? containerPort : hostPort,
  }));
}
