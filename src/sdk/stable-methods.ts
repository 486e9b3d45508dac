import type { SdkCore } from "./core.ts";
import { gameView } from "./game-view.ts";
import { type KeyValue, SDK } from "./generated/sdk_pb.ts";
import { setMetadata } from "./metadata-edits.ts";
import { methodsBehind, type Served } from "./method.ts";

const method = methodsBehind();
const rpc = SDK.method;

function setter(field: "labels" | "annotations") {
  return async (core: SdkCore, { key, value }: KeyValue) => {
    await core.post(setMetadata(field, key, value), `${field} ${key}`);
  };
}

export const STABLE_METHODS = [
  method(rpc.ready, "POST /ready", (core) => core.ready()),
  method(rpc.allocate, "POST /allocate", (core) => core.allocate()),
  method(rpc.shutdown, "POST /shutdown", (core) => core.shutdown()),
  method(rpc.reserve, "POST /reserve", (core, { seconds }) => core.reserve(Number(seconds))),
  method(rpc.getGameServer, "GET /gameserver", async (core) => gameView(await core.stored(), core.gates)),
  method(rpc.setLabel, "PUT /metadata/label", setter("labels")),
  method(rpc.setAnnotation, "PUT /metadata/annotation", setter("annotations")),
];

export function ping({ core, onCall }: Served): void {
  core.health.ping();
  onCall?.(rpc.health.name, {});
}

export async function* watch({ core, onCall }: Served, signal: AbortSignal) {
  onCall?.(rpc.watchGameServer.name, {});
  for await (const server of core.watchers.read(signal)) yield gameView(server, core.gates);
}
