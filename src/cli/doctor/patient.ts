// Finds out what is installed, and how it is configured.
import { readConfig } from "../../kubernetes/config.ts";
import { Deployments } from "../../kubernetes/kinds.ts";
import { ignoreNotFound } from "../../resources/api-error.ts";
import { parseGates } from "../../resources/gates.ts";
import { FleetAutoscalers, Fleets, GameServers, Nodes } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { Annotation, Label } from "../../resources/names.ts";
import { DEFAULT_SETTINGS, type Settings } from "../../resources/settings.ts";
import { mapValues } from "../../support/json.ts";
import type { Session } from "../session.ts";
import type { Patient } from "./finding.ts";

export async function examine(session: Session, systemNamespace: string): Promise<Patient> {
  const { store } = session;
  const nodes = (await store.list(Nodes)).items;
  const installation = await installationOf(
    session,
    systemNamespace,
    nodes.find(({ metadata }) => metadata.labels?.[Label.onlyNode]),
  );
  const [fleets, autoscalers, servers] = await Promise.all([
    store.list(Fleets),
    store.list(FleetAutoscalers),
    store.list(GameServers),
  ]);
  const gameNamespaces = [
    ...new Set([...fleets.items, ...servers.items].map(({ metadata }) => metadata.namespace ?? "")),
  ];
  return {
    ...session,
    ...installation,
    systemNamespace,
    nodes,
    fleets: fleets.items,
    autoscalers: autoscalers.items,
    servers: servers.items,
    gameNamespaces,
  };
}

async function installationOf(
  { store }: Session,
  namespace: string,
  onlyNode?: KubeObject,
): Promise<Pick<Patient, "product" | "settings">> {
  if (onlyNode) {
    const portRanges = JSON.parse(
      onlyNode.metadata.annotations?.[Annotation.portRanges] ?? "{}",
    ) as Settings["portRanges"];
    return { product: "one machine", settings: { ...DEFAULT_SETTINGS, portRanges } };
  }
  const controller = await store
    .get(Deployments, { namespace, name: "agones-controller" })
    .catch(ignoreNotFound);
  if (!controller)
    throw new Error(
      `neither Regatta nor Agones is installed in namespace ${namespace}; see --system-namespace`,
    );
  const env = Object.fromEntries(
    controller.spec.template.spec.containers[0]?.env?.map(({ name, value }) => [name, value]) ?? [],
  );
  if (env.REGATTA_CONFIG) return { product: "Regatta", settings: readConfig(env).settings };
  const more = JSON.parse(env.ADDITIONAL_PORT_RANGES || "{}") as Record<string, [number, number]>;
  const portRanges = {
    default: { min: Number(env.MIN_PORT), max: Number(env.MAX_PORT) },
    ...mapValues(more, ([min, max]) => ({ min, max })),
  };
  const sidecar = {
    ...DEFAULT_SETTINGS.sidecar,
    serviceAccount: env.SDK_SERVICE_ACCOUNT ?? DEFAULT_SETTINGS.sidecar.serviceAccount,
  };
  return {
    product: "Agones",
    settings: {
      ...DEFAULT_SETTINGS,
      sidecar,
      portRanges,
      gates: parseGates(env.FEATURE_GATES, { skipsUnknown: true }),
    },
  };
}
