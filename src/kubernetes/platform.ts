import type { Store } from "../control/store.ts";
import { ignoreNotFound } from "../resources/api-error.ts";
import type { Settings } from "../resources/settings.ts";
import { MutatingWebhooks } from "./kinds.ts";

const AUTOPILOT_WEBHOOKS = ["workload-defaulter", "sasecret-redacter"].map(
  (name) => `${name}.config.common-webhooks.networking.gke.io`,
);

/** From the cluster's own objects. No metadata address is ever asked. */
export async function detectPlatform(store: Pick<Store, "get">): Promise<Settings["platform"]> {
  const found = await Promise.all(
    AUTOPILOT_WEBHOOKS.map((name) => store.get(MutatingWebhooks, { name }).catch(ignoreNotFound)),
  );
  return found.some(Boolean) ? "gke-autopilot" : "generic";
}
