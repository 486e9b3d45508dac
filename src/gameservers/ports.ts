import type { Context } from "../control/context.ts";
import { isAssignedByRegatta } from "../resources/gameserver-defaults.ts";
import type { GameServer, GameServerPort, GameServerSpec } from "../resources/gameserver.ts";
import { GameServers } from "../resources/kinds.ts";
import { DEFAULT_PORT_RANGE } from "../resources/names.ts";
import { sameJson } from "../support/json.ts";
import { withPlaceholderPorts } from "./autopilot.ts";
import { PortPool } from "./port-pool.ts";
import { splitProtocols, withHostPort } from "./port-shapes.ts";

/** Whether nothing outside Regatta holds a port. Only a back end that shares its machine's network can tell. */
export type IsPortFree = (
  port: number,
  protocol: NonNullable<GameServerPort["protocol"]>,
) => Promise<boolean>;

/** Hands out host ports. The stored servers are its only record, so assignments survive a restart. */
export class PortAssigner {
  readonly #pools = new Map<string, PortPool>();

  constructor(
    private readonly context: Context,
    private readonly isPortFree?: IsPortFree,
  ) {
    for (const [name, range] of Object.entries(context.settings.portRanges)) {
      this.#pools.set(name, new PortPool(range));
    }
    context.mirror(GameServers).subscribe((before, after) => {
      if (sameJson(before?.spec.ports, after?.spec.ports)) return;
      this.#count(hostPortsOf(before?.spec), -1);
      this.#count(hostPortsOf(after?.spec), 1);
    });
  }

  /** Gives `write` the spec with its ports filled in. They are held until it is done, and by the cache after. */
  async assign(
    spec: GameServerSpec,
    write: (spec: GameServerSpec) => Promise<GameServer>,
  ): Promise<GameServer> {
    const { settings } = this.context;
    if (settings.platform === "gke-autopilot") return write(withPlaceholderPorts(spec, settings));
    const fixed = hostPortsOf(spec);
    const taken = new Set(fixed);
    try {
      const ports: GameServerPort[] = [];
      for (const port of spec.ports ?? []) {
        const isOpen = isAssignedByRegatta(port) && !port.hostPort;
        ports.push(isOpen ? withHostPort(port, await this.#take(port, taken)) : port);
      }
      return await write(spec.ports ? { ...spec, ports: splitProtocols(ports) } : spec);
    } finally {
      this.#count(
        [...taken].filter((port) => !fixed.has(port)),
        -1,
      );
    }
  }

  /** A number that something else holds stays in `taken` too, which sends it to the back of the line. */
  async #take({ range = DEFAULT_PORT_RANGE, protocol = "UDP" }: GameServerPort, taken: Set<number>) {
    const pool = this.#pools.get(range);
    if (!pool) throw new Error(`there is no port range named "${range}"`);
    for (let port; (port = pool.take(taken)) !== undefined;) {
      taken.add(port);
      const isSharedWithOurs = pool.usesOf(port) > 1;
      if (!this.isPortFree || isSharedWithOurs || (await this.isPortFree(port, protocol))) return port;
    }
    throw new Error(
      `port range "${range}" (${pool.range.min}-${pool.range.max}) has no number left for this server`,
    );
  }

  #count(ports: Iterable<number>, change: 1 | -1): void {
    for (const port of ports) for (const pool of this.#pools.values()) pool.count(port, change);
  }
}

function hostPortsOf(spec: GameServerSpec | undefined): Set<number> {
  return new Set(
    spec?.ports?.flatMap(({ hostPort, portPolicy }) => (portPolicy !== "None" && hostPort) || []),
  );
}
