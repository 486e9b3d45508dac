// What a container is started with: its arguments, environment and directory.
import { resolve } from "node:path";
import type { Container, Pod } from "../../resources/core.ts";
import type { GameServerStatus } from "../../resources/gameserver.ts";
import type { StringMap } from "../../resources/meta.ts";
import { own } from "../../support/json.ts";
import type { Engine } from "./containers/engine.ts";
import type { Launch } from "./runner.ts";

/** What the machine adds to a Pod's own description. */
export interface Surroundings {
  /** Where relative paths start. */
  workingDir: string;
  /** What an image would provide. A container's own `env` wins over it. */
  baseEnv: StringMap;
  /** The ports given to this Pod. They win over a container's `env`, which was written for a network of its own. */
  portEnv: StringMap;
  /** Set for a Pod that runs in containers. */
  engine?: Engine;
}

/** Pods share the machine's network. */
export const POD_IP = "127.0.0.1";

const FIELDS: Record<string, (pod: Pod) => string | undefined> = {
  "metadata.name": (pod) => pod.metadata.name,
  "metadata.namespace": (pod) => pod.metadata.namespace,
  "metadata.uid": (pod) => pod.metadata.uid,
  "spec.nodeName": (pod) => pod.spec.nodeName,
  "spec.serviceAccountName": (pod) => pod.spec.serviceAccountName,
  "status.hostIP": () => POD_IP,
  "status.hostIPs": () => POD_IP,
  "status.podIP": () => POD_IP,
  "status.podIPs": () => POD_IP,
};

export const FIELD_PATHS = [...Object.keys(FIELDS), "metadata.labels['KEY']", "metadata.annotations['KEY']"];

/** How to read a `fieldRef`; undefined for a path that Kubernetes does not offer either. */
export function podFieldReader(path: string): ((pod: Pod) => string | undefined) | undefined {
  const [, map, key] = /^metadata\.(labels|annotations)\['(.+)'\]$/.exec(path) ?? [];
  if (!key) return own(FIELDS, path);
  return ({ metadata }) => own(map === "labels" ? metadata.labels : metadata.annotations, key);
}

/** Kubernetes' rule: `$(NAME)` is replaced if NAME is defined and kept otherwise, and `$$` is one `$`. */
export function expand(text: string, variables: ReadonlyMap<string, string>): string {
  return text.replaceAll(/\$\$|\$\(([^)]*)\)/g, (whole, name?: string) =>
    name === undefined ? "$" : (variables.get(name) ?? whole),
  );
}

/** `PORT` for the first port, and `REGATTA_PORT_<NAME>` for each that has a name. */
export function gamePortEnv(ports: GameServerStatus["ports"]): StringMap {
  const env: StringMap = {};
  const variable = (name: string) => `REGATTA_PORT_${name.toUpperCase().replaceAll(/\W/g, "_")}`;
  for (const { name, port } of ports ?? []) {
    env.PORT ??= String(port);
    if (!name) continue;
    env[variable(name)] = String(port);
    // A TCPUDP port is stored as NAME-tcp and NAME-udp, but its manifest knows it as NAME.
    env[variable(name.replace(/-tcp$/, ""))] ??= String(port);
  }
  return env;
}

export function launchOf(
  pod: Pod,
  container: Container,
  { workingDir, baseEnv, portEnv }: Surroundings,
): Omit<Launch, "logPath"> {
  const variables = new Map(Object.entries(portEnv));
  for (const { name, value = "", valueFrom } of container.env ?? []) {
    if (Object.hasOwn(portEnv, name)) continue;
    const field = valueFrom?.fieldRef?.fieldPath;
    variables.set(name, field ? (podFieldReader(field)?.(pod) ?? "") : expand(value, variables));
  }
  const argv = [...(container.command ?? []), ...(container.args ?? [])];
  return {
    container,
    argv: argv.map((word) => expand(word, variables)),
    env: { ...baseEnv, HOSTNAME: pod.spec.hostname ?? pod.metadata.name, ...Object.fromEntries(variables) },
    workingDir: resolve(workingDir, container.workingDir ?? ""),
  };
}
