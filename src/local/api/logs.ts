import type { Pod } from "../../resources/core.ts";
import { Pods } from "../../resources/kinds.ts";
import { Annotation, SIDECAR_CONTAINER } from "../../resources/names.ts";
import type { LocalStore } from "../store/local-store.ts";
import { badRequest } from "../../resources/refusals.ts";
import type { Exchange } from "./exchange.ts";
import type { Target } from "./target.ts";

export interface LogOptions {
  /** One that the Pod has. */
  container: string;
  follow: boolean;
  previous: boolean;
  tailLines?: number;
  signal: AbortSignal;
}

/** What it throws before its first piece becomes the reply. */
export type ReadLogs = (pod: Pod, options: LogOptions) => AsyncIterable<Uint8Array>;

export async function logs(store: LocalStore, readLogs: ReadLogs, exchange: Exchange, target: Target) {
  if (exchange.flag("timestamps") || exchange.text("sinceSeconds") || exchange.text("sinceTime")) {
    throw badRequest("a single machine's logs hold no times; use --tail instead of --since or --timestamps");
  }
  const bytesMax = exchange.count("limitBytes") ?? Infinity;
  const pod = await store.get(Pods, target);
  const pieces = readLogs(pod, {
    container: containerOf(pod, exchange.text("container")),
    follow: exchange.flag("follow"),
    previous: exchange.flag("previous"),
    tailLines: exchange.count("tailLines"),
    signal: exchange.call.signal,
  });
  const begin = () => exchange.response.headersSent || exchange.begin("text/plain");
  async function* limited() {
    let room = bytesMax;
    for await (const piece of pieces) {
      begin();
      yield piece.subarray(0, room);
      if ((room -= piece.length) <= 0) return;
    }
  }
  await exchange.write(limited());
  begin();
  exchange.response.end();
}

/** The game's, unless another is asked for. */
function containerOf({ metadata, spec }: Pod, asked: string | undefined): string {
  const names = [...spec.containers, ...(spec.initContainers ?? [])].map(({ name }) => name);
  const name =
    asked ??
    metadata.annotations?.[Annotation.container] ??
    names.find((other) => other !== SIDECAR_CONTAINER);
  if (name && names.includes(name)) return name;
  throw badRequest(
    `container ${name} is not valid for pod ${metadata.name}; choose one of: ${names.join(", ")}`,
  );
}
