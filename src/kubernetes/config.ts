// What the chart tells each role, in the environment.
import { parseGates } from "../resources/gates.ts";
import { checkPortRanges, type Settings } from "../resources/settings.ts";

export interface Config {
  cloudProduct: "auto" | Settings["platform"];
  servesMetrics: boolean;
  /** How long a role goes on serving after SIGTERM, while Services stop sending it calls. */
  drainSeconds: number;
  gameNamespaces: string[];
  settings: Omit<Settings, "gates" | "platform">;
  /** The user's own certificate for admission and the allocation API, and the keys that its Secret has it under. */
  ownApiSecret?: { name: string; items?: { key: string; path: string }[] | null };
  controller: { httpPort: number; webhookPort: number };
  allocator: {
    httpPort: number;
    apiPort: number;
    peerPort: number;
    listeners: { port: number; rest: boolean; grpc: boolean }[];
    security: "mutual" | "tls" | "none";
    serviceName: string;
    hosts: string[];
    clientCAs: string[];
    makesServerCertificate: boolean;
    makesClientCertificates: boolean;
    unallocatedStatusCode: number;
    callTimeout: string;
    clusterTimeout: string;
  };
  ping: { response: string; rateLimit: number };
}

export function readConfig(env = process.env): { config: Config; settings: Settings } {
  if (!env.REGATTA_CONFIG)
    throw new Error("REGATTA_CONFIG is not set; this program is started by the Helm chart");
  const config = JSON.parse(env.REGATTA_CONFIG) as Config;
  checkPortRanges(config.settings.portRanges);
  const platform = config.cloudProduct === "auto" ? "generic" : config.cloudProduct;
  return { config, settings: { ...config.settings, gates: parseGates(env.FEATURE_GATES), platform } };
}
