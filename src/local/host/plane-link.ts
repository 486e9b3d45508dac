import type { Store } from "../../control/store.ts";
import { KubernetesStore } from "../../api-client/store.ts";
import { sameJson } from "../../support/json.ts";
import type { DataFolder } from "../data-folder.ts";
import { type Orders, readOrders } from "./orders.ts";

export interface PlaneLink {
  store: Store;
  orders: () => Orders;
  /** Reads the orders again: the next control plane may listen on another port. */
  refresh(): void;
}

export function linkToPlane(folder: DataFolder, first: Orders): PlaneLink {
  let orders = first;
  let api = storeAt(first.api);
  return {
    orders: () => orders,
    refresh() {
      const latest = readOrders(folder) ?? orders;
      if (!sameJson(latest.api, orders.api)) api = storeAt(latest.api);
      orders = latest;
    },
    store: {
      get: (...request) => api.get(...request),
      list: (...request) => api.list(...request),
      watch: (...request) => api.watch(...request),
      create: (...request) => api.create(...request),
      update: (...request) => api.update(...request),
      patch: (...request) => api.patch(...request),
      delete: (...request) => api.delete(...request),
    },
  };
}

function storeAt({ url, ca, token }: Orders["api"]): Store {
  const credentials = async () => ({ tls: { ca }, headers: { authorization: `Bearer ${token}` } });
  return new KubernetesStore({ server: new URL(url), namespace: "default", credentials });
}
