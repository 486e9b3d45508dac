// A live picture of an installation, as far as the user's credentials reach. The page gets only summaries and one
// page of servers, so its work does not grow with the fleet.
import { Activity } from "../control/activity.ts";
import { Cache } from "../control/cache.ts";
import type { Source } from "../control/follow.ts";
import { mirrorOptions } from "../control/mirror-options.ts";
import { Mirror } from "../control/mirror.ts";
import { reportNodes } from "../disruption/node-report.ts";
import { fleetKeyOf } from "../gameservers/server-indexes.ts";
import { collectionRoute } from "../api-client/routes.ts";
import type { KubernetesStore } from "../api-client/store.ts";
import { PAGE_LABEL, recordsIn } from "../postmortems/record.ts";
import { ApiError } from "../resources/api-error.ts";
import { scaledFleetKey } from "../resources/autoscaler-rules.ts";
import {
  FleetAutoscalers,
  Fleets,
  GameServers,
  GameServerSets,
  type Kind,
  Leases,
  Nodes,
} from "../resources/kinds.ts";
import { keyOf, type KubeObject, type Ref } from "../resources/meta.ts";
import { Label } from "../resources/names.ts";
import { sleep, timestamp } from "../support/clock.ts";
import { compare } from "../support/int64.ts";
import { AllocationRates } from "./allocation-rates.ts";
import { countStates, presentDeath, presentFleet, presentRow, presentServer } from "./present.ts";
import { type FleetView, type Overview, PAGE_ROWS, type ServerDetail, type ServerPage } from "./views.ts";

export type BoardSource = Source & { store: KubernetesStore; namespace: string };
export type Board = Awaited<ReturnType<typeof openBoard>>;

const SAMPLE_SECONDS = 2;
const SAMPLES_KEPT = 150;
const TIMELINE_LENGTH = 20;
const DEATHS_SHOWN = 12;
const STALE_MS = 5000;

/** In every namespace if the user may, else in their own, else not at all. */
async function visible<T extends KubeObject>(
  source: BoardSource,
  kind: Kind<T>,
  labelSelector?: string,
): Promise<Cache<T> & { lastOutageAt?: number }> {
  for (const namespace of [undefined, source.namespace]) {
    try {
      await source.store.client.request({
        ...collectionRoute(kind, namespace),
        query: { limit: 1, labelSelector },
      });
    } catch (error) {
      if (error instanceof ApiError && error.code === 403) continue;
      throw error;
    }
    const mirror = new Mirror({ ...source, activity: new Activity(source.clock) }, kind, {
      ...mirrorOptions(kind),
      scope: { namespace, labelSelector },
    });
    await mirror.synced;
    return mirror;
  }
  return new Cache<T>();
}

export async function openBoard(source: BoardSource) {
  const { clock, signal, store } = source;
  const [servers, sets, fleets, autoscalers, nodes, pages] = await Promise.all([
    visible(source, GameServers),
    visible(source, GameServerSets),
    visible(source, Fleets),
    visible(source, FleetAutoscalers),
    visible(source, Nodes),
    visible(source, Leases, PAGE_LABEL),
  ]);
  const [serversOf, setsOf] = [servers.index(fleetKeyOf), sets.index(fleetKeyOf)];
  const autoscalersOf = autoscalers.index(scaledFleetKey);
  const rates = new AllocationRates(
    store,
    [...nodes.values()].some(({ metadata }) => metadata.labels?.[Label.onlyNode]),
  );

  const timelines = new Map<string, ServerDetail["timeline"]>();
  servers.subscribe((before, after) => {
    if (before && !after) timelines.delete(before.metadata.uid);
    if (!before || !after || before.status.state === after.status.state) return;
    const earlier = timelines.get(after.metadata.uid)?.slice(1 - TIMELINE_LENGTH) ?? [];
    timelines.set(after.metadata.uid, [...earlier, { at: timestamp(clock.now()), text: after.status.state }]);
  });

  let histories = new Map<string, FleetView["history"]>();
  void (async () => {
    for (; !signal.aborted; await sleep(clock, SAMPLE_SECONDS * 1000, signal)) {
      const sampled = Array.from(fleets.values(), ({ metadata }): [string, FleetView["history"]] => {
        const { allocated, reserved, ready } = countStates(serversOf(keyOf(metadata)).values());
        return [
          metadata.uid,
          [
            ...(histories.get(metadata.uid)?.slice(1 - SAMPLES_KEPT) ?? []),
            { inUse: allocated + reserved, ready },
          ],
        ];
      });
      histories = new Map(sampled);
      await rates.sample();
    }
  })();

  const byName = (a: KubeObject, b: KubeObject) => compare(a.metadata.name, b.metadata.name);
  return {
    overview(): Overview {
      const all = [...servers.values()];
      return {
        api: store.client.connection.server.host,
        sampleSeconds: SAMPLE_SECONDS,
        totals: countStates(all),
        fleets: [...fleets.values()].sort(byName).map((fleet) => {
          const key = keyOf(fleet.metadata);
          const [autoscaler] = autoscalersOf(key).values();
          const history = histories.get(fleet.metadata.uid) ?? [];
          return presentFleet(fleet, {
            servers: [...serversOf(key).values()],
            sets: [...setsOf(key).values()],
            autoscaler,
            history,
          });
        }),
        nodes: reportNodes([...nodes.values()].sort(byName), all),
        deaths: [...pages.values()]
          .flatMap((page) =>
            recordsIn(page)
              .slice(-DEATHS_SHOWN)
              .map((record) => presentDeath(page.metadata.namespace ?? "", record)),
          )
          .sort((a, b) => compare(b.endedAt, a.endedAt))
          .slice(0, DEATHS_SHOWN),
        allocation: rates.view,
        isStale: clock.now() - (servers.lastOutageAt ?? 0) < STALE_MS,
      };
    },

    /** Each word of `search` must be in the server's name, state, node or address. */
    servers(search: string, page: number): ServerPage {
      const words = search.toLowerCase().split(/\s+/).filter(Boolean);
      const found = [...servers.values()].filter(({ metadata, status }) => {
        const text =
          words.length > 0
            ? `${metadata.name} ${status.state} ${status.nodeName} ${status.address}`.toLowerCase()
            : "";
        return words.every((word) => text.includes(word));
      });
      return {
        total: found.length,
        rows: found
          .sort(byName)
          .slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS)
          .map(presentRow),
      };
    },

    server(ref: Ref): ServerDetail | undefined {
      const server = servers.get(keyOf(ref));
      return server && presentServer(server, timelines.get(server.metadata.uid) ?? []);
    },
  };
}
