import { setMaxListeners } from "node:events";
import type { Source } from "../src/control/follow.ts";
import { kubeconfigConnection } from "../src/api-client/kubeconfig.ts";
import { KubernetesStore } from "../src/api-client/store.ts";
import { systemClock } from "../src/support/clock.ts";
import { createLog } from "../src/support/log.ts";

export interface Connected extends Source {
  store: KubernetesStore;
}

/** The API that `kubeconfig` names, or `KUBECONFIG` without one, for as long as `signal` lasts. */
export async function connect(signal: AbortSignal, kubeconfig?: string): Promise<Connected> {
  setMaxListeners(0, signal);
  const store = new KubernetesStore(await kubeconfigConnection(kubeconfig), { writesInFlightMax: 128 });
  return { store, clock: systemClock, log: createLog("warn"), signal };
}
