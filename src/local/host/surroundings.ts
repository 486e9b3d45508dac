import { statusPorts } from "../../gameservers/port-shapes.ts";
import type { Pod } from "../../resources/core.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { needsEngine } from "./containers/engine.ts";
import { gamePortEnv, type Surroundings } from "./launch.ts";
import type { Orders } from "./orders.ts";
import type { SdkPorts } from "./pod-record.ts";

/** Containers have a network of their own, with the ports that their template names. Processes share ours. */
export function surroundingsOf(
  pod: Pod,
  { workingDir, baseEnv, engine }: Orders,
  game?: SdkPorts & { server: GameServer },
): Surroundings {
  if (engine && needsEngine(pod.spec)) return { workingDir, baseEnv: {}, portEnv: {}, engine };
  const portEnv = game && {
    ...gamePortEnv(statusPorts(game.server.spec)),
    AGONES_SDK_GRPC_PORT: String(game.grpcPort),
    AGONES_SDK_HTTP_PORT: String(game.httpPort),
  };
  return { workingDir, baseEnv, portEnv: portEnv ?? {} };
}
