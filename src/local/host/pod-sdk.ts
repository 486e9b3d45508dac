// The host stands in for each Pod's SDK container, and takes that container's settings.
import { appendFile } from "node:fs";
import type { Recorder } from "../../control/events.ts";
import type { Store } from "../../control/store.ts";
import type { Container, Pod } from "../../resources/core.ts";
import { parseGates } from "../../resources/gates.ts";
import { SIDECAR_CONTAINER } from "../../resources/names.ts";
import { type SdkServer, serveSdk } from "../../sdk/serve.ts";
import { createLog, formatJsonLine, parseLogLevel } from "../../support/log.ts";
import { POD_IP } from "./launch.ts";
import type { PodFiles, SdkPorts } from "./pod-record.ts";

export interface SdkWorld {
  store: Store;
  record: Recorder;
}

const ANY_PORTS: SdkPorts = { grpcPort: 0, httpPort: 0 };

export function sdkContainerOf({ spec }: Pod): Container | undefined {
  return [...(spec.initContainers ?? []), ...spec.containers].find(({ name }) => name === SIDECAR_CONTAINER);
}

/** `ports`: where an earlier host served this Pod's game. */
export function servePodSdk(
  world: SdkWorld,
  pod: Pod,
  files: PodFiles,
  ports?: SdkPorts,
): Promise<SdkServer> {
  const container = sdkContainerOf(pod);
  const variable = (name: string) => container?.env?.find((each) => each.name === name)?.value;
  const logPath = files.logPath(SIDECAR_CONTAINER, 0);
  return serveSdk({
    ...world,
    ...(ports ?? ANY_PORTS),
    podIps: [POD_IP],
    isRestart: ports !== undefined,
    mode: container?.restartPolicy === "Always" ? "native" : "plain",
    gates: parseGates(variable("FEATURE_GATES"), { skipsUnknown: true }),
    listItemsMax: Number(variable("MAX_LIST_ITEMS")) || undefined,
    // A full disk must not disturb the game.
    onUnstoredHold: () => appendFile(files.holdPath, "", () => {}),
    log: createLog(parseLogLevel(variable("LOG_LEVEL")), (...entry) =>
      appendFile(logPath, formatJsonLine(...entry), { mode: 0o600 }, () => {}),
    ),
  });
}
