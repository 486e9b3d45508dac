import { startAutoscalers } from "../autoscaling/controller.ts";
import type { Context } from "../control/context.ts";
import { Compactor } from "../disruption/compaction.ts";
import { startDrainNotices } from "../disruption/drain-notices.ts";
import { FleetController } from "../fleets/fleet-controller.ts";
import { SetController } from "../fleets/set-controller.ts";
import { GameServerController } from "../gameservers/controller.ts";
import { startDeadlines } from "../gameservers/deadlines.ts";
import { type IsPortFree, PortAssigner } from "../gameservers/ports.ts";
import { type LogKeeping, startCoroner } from "../postmortems/coroner.ts";
import { Fleets, GameServers, GameServerSets, Nodes, Pods } from "../resources/kinds.ts";

export interface ControllerOptions {
  isPortFree?: IsPortFree;
  /** Servers that are worked on at once. */
  concurrency?: number;
  logs?: LogKeeping;
}

/** Starts every controller. Only one process at a time may run them; the context's signal stops them. */
export async function startControllers(context: Context, options: ControllerOptions = {}): Promise<void> {
  const { isPortFree, concurrency = 32, logs } = options;
  await context.synced(GameServers, GameServerSets, Fleets, Pods, Nodes);
  if (context.signal.aborted) return;
  const ports = new PortAssigner(context, isPortFree);
  startCoroner(context, logs);
  new GameServerController(context, ports, concurrency).start();
  new SetController(context, ports).start();
  new FleetController(context).start();
  startDeadlines(context);
  startDrainNotices(context);
  new Compactor(context).start();
  await startAutoscalers(context);
}
