import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import type { ExecAuth } from "@kubernetes/client-node/dist/exec_auth.js";
import { readDocuments } from "../resources/manifest.ts";
import { isRecord } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import { didYouMean } from "../support/suggest.ts";
import type { Connection, Credentials } from "./connection.ts";

interface Sections {
  context: { cluster?: string; user?: string; namespace?: string };
  cluster: {
    server?: string;
    "certificate-authority"?: string;
    "certificate-authority-data"?: string;
    "insecure-skip-tls-verify"?: boolean;
    "tls-server-name"?: string;
    "proxy-url"?: string;
  };
  user: {
    "client-certificate"?: string;
    "client-certificate-data"?: string;
    "client-key"?: string;
    "client-key-data"?: string;
    token?: string;
    tokenFile?: string;
    as?: string;
    exec?: { apiVersion?: string; command: string; env?: { name: string; value: string }[] | null };
    "auth-provider"?: object;
  };
}

/** With the folder of the file that it came from, which its paths are relative to. */
type Entry<S extends keyof Sections> = Sections[S] & { dir: string };

interface ConfigFile {
  dir: string;
  config: Record<string, unknown>;
}

/**
 * Reads kubeconfig files as `kubectl` does. `path` may list several, as KUBECONFIG may: the first to define
 * a name wins. Without it, KUBECONFIG and then `~/.kube/config` are used.
 */
export async function kubeconfigConnection(path?: string, contextName?: string): Promise<Connection> {
  const paths = path || process.env.KUBECONFIG || join(homedir(), ".kube", "config");
  try {
    const files = paths.split(delimiter).filter(existsSync).map(readConfig);
    if (files.length === 0) throw new Error("no such file");
    return connectionFrom(files, contextName);
  } catch (cause) {
    throw new Error(`kubeconfig ${paths}: ${messageOf(cause)}`, { cause });
  }
}

function readConfig(path: string): ConfigFile {
  const config = readDocuments(readFileSync(path, "utf8"))[0]?.value;
  return { dir: dirname(resolve(path)), config: isRecord(config) ? config : {} };
}

function connectionFrom(files: ConfigFile[], contextName: string | undefined): Connection {
  const name = contextName ?? files.map(({ config }) => config["current-context"]).find(Boolean);
  if (typeof name !== "string") throw new Error("it has no current-context; name one with --context");
  const context = lookUp(files, "context", name);
  const cluster = lookUp(files, "cluster", context.cluster ?? "");
  const user = context.user ? lookUp(files, "user", context.user) : { dir: "" };

  if (!cluster.server || !/^https?:/.test(cluster.server) || !URL.canParse(cluster.server)) {
    throw new Error(`the server of cluster "${context.cluster}" must be a URL that starts with https://`);
  }
  if (cluster["proxy-url"] || user["auth-provider"]) {
    throw new Error("proxy-url and auth-provider are not supported; run `kubectl proxy` and use its address");
  }
  return {
    server: new URL(cluster.server),
    serverName: cluster["tls-server-name"],
    skipTlsVerify: cluster["insecure-skip-tls-verify"] === true,
    namespace: context.namespace || "default",
    credentials: credentialsFrom(cluster, user),
  };
}

function lookUp<S extends keyof Sections>(files: ConfigFile[], section: S, name: string): Entry<S> {
  const entries = files.flatMap(({ dir, config }) =>
    [config[`${section}s`]]
      .flat()
      .filter(isRecord)
      .map((entry) => ({ name: String(entry.name), body: { ...(entry[section] as Sections[S]), dir } })),
  );
  const found = entries.find((entry) => entry.name === name);
  if (found) return found.body;
  const names = entries.map((entry) => entry.name);
  throw new Error(`it has no ${section} "${name}"${didYouMean(name, names)}`);
}

function inlineOrFile(base64: string | undefined, dir: string, file: string | undefined): string | undefined {
  if (base64) return Buffer.from(base64, "base64").toString();
  return file ? readFileSync(resolve(dir, file), "utf8") : undefined;
}

function credentialsFrom(cluster: Entry<"cluster">, user: Entry<"user">): Connection["credentials"] {
  const runPlugin = user.exec && pluginRunner(user.exec, user.dir);
  return async () => {
    const issued = await runPlugin?.();
    const token = inlineOrFile(undefined, user.dir, user.tokenFile)?.trim() ?? user.token;
    const authorization = token ? `Bearer ${token}` : issued?.headers?.Authorization;
    return {
      tls: {
        ca: inlineOrFile(
          cluster["certificate-authority-data"],
          cluster.dir,
          cluster["certificate-authority"],
        ),
        cert:
          issued?.cert ?? inlineOrFile(user["client-certificate-data"], user.dir, user["client-certificate"]),
        key: issued?.key ?? inlineOrFile(user["client-key-data"], user.dir, user["client-key"]),
      },
      headers: { ...(authorization && { authorization }), ...(user.as && { "impersonate-user": user.as }) },
    };
  };
}

/** Runs a credential plugin, such as a cloud's, and again only when what it gave has expired. */
function pluginRunner(exec: NonNullable<Sections["user"]["exec"]>, dir: string) {
  const info = { apiVersion: exec.apiVersion, kind: "ExecCredential", spec: { interactive: false } };
  const env = [...(exec.env ?? []), { name: "KUBERNETES_EXEC_INFO", value: JSON.stringify(info) }];
  const command = exec.command.includes("/") ? resolve(dir, exec.command) : exec.command;
  let plugin: ExecAuth | undefined;
  return async () => {
    // The package's own entry point would load every Kubernetes model, which takes most of a second.
    plugin ??= new (await import("@kubernetes/client-node/dist/exec_auth.js")).ExecAuth();
    const issued: Credentials["tls"] & { headers?: Record<string, string> } = {};
    await plugin
      .applyAuthentication({ name: "user", exec: { ...exec, command, env } }, issued)
      .catch((cause) => {
        throw new Error(`the credential plugin ${command} failed: ${messageOf(cause).trim()}`, { cause });
      });
    return issued;
  };
}
