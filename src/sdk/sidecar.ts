import { Activity } from "../control/activity.ts";
import { EventQueue } from "../control/events.ts";
import { follow } from "../control/follow.ts";
import type { Store } from "../control/store.ts";
import { GameServers } from "../resources/kinds.ts";
import { keyOf, type Ref } from "../resources/meta.ts";
import { createProbeServer } from "../rpc/probe-server.ts";
import { sleep, systemClock as clock } from "../support/clock.ts";
import { SDK_EVENT_SOURCE, type SdkCore } from "./core.ts";
import { listen } from "./listen.ts";
import { type ServeOptions, serveSdk } from "./serve.ts";
import { scopeOf } from "./write-queue.ts";

export interface SidecarOptions extends Omit<ServeOptions, "store" | "mode" | "record" | "clock"> {
  store: Store;
  ref: Ref;
  /** Where a kubelet probes, on every interface. Outside a Pod there is none, and health is not enforced. */
  probePort?: number;
  /** Whether a plain sidecar, which is signalled along with its game, goes on serving until the game is done. */
  outlivesSignal: boolean;
}

const EVENTS_FLUSH_MS = 500;

/** Serves one GameServer from a watch of its own, until `terminated` resolves and its writes are flushed. */
export async function runSidecar(options: SidecarOptions, terminated: Promise<unknown>): Promise<void> {
  const { store, ref, log, gates, probePort } = options;
  const stop = new AbortController();
  const source = { store, clock, log, signal: stop.signal };
  const events = new EventQueue({ ...source, activity: new Activity(clock) });
  const mode = gates.SidecarContainers ? "native" : "plain";
  const sdk = await serveSdk({ ...options, mode, record: events.recorder(SDK_EVENT_SOURCE) });
  try {
    const probes =
      probePort === undefined ? undefined : await listen(() => probeServer(sdk.core), "", probePort);
    stop.signal.addEventListener("abort", () => probes?.close());
    void follow(source, GameServers, scopeOf(ref), {
      replace({ items: [server] }) {
        if (!server) log.warn(`there is no GameServer ${keyOf(ref)}`);
        sdk.observe(server);
      },
      apply(event) {
        if (event.type !== "BOOKMARK") sdk.observe(event.type === "DELETED" ? undefined : event.object);
      },
    });
    const { grpcPort, httpPort } = sdk;
    log.info("serving the SDK", { gameServer: keyOf(ref), grpcPort, httpPort, probePort: probes?.port });
    await terminated;
    if (mode === "plain" && options.outlivesSignal && sdk.core.hasAskedForState) await sdk.core.finished;
  } finally {
    await sdk.close();
    await Promise.race([events.flushed(), sleep(clock, EVENTS_FLUSH_MS, stop.signal)]);
    stop.abort();
  }
}

function probeServer(core: SdkCore) {
  return createProbeServer(({ url }, response) => {
    if (url !== "/healthz" && url !== "/gshealthz") response.writeHead(404).end();
    else if (url === "/healthz" || core.probe()) response.end("ok");
    else response.writeHead(500).end();
  });
}
