// What the control plane leaves for the host process. A host outlives upgrades, so members are only ever added.
import { join } from "node:path";
import type { StringMap } from "../../resources/meta.ts";
import type { DataFolder } from "../data-folder.ts";
import { readIfPresent, writePrivate } from "../private-files.ts";
import type { Engine } from "./containers/engine.ts";

export interface Orders {
  api: { url: string; ca: string; token: string };
  workingDir: string;
  baseEnv: StringMap;
  engine?: Engine;
}

/** Asks a host to stop every game, and then itself. SIGTERM ends only the host. */
export const STOP_EVERYTHING = "SIGUSR2";

export const hostLock = (folder: DataFolder) => join(folder.host, "lock");
export const hostLog = (folder: DataFolder) => join(folder.host, "host.log");
const ordersPath = (folder: DataFolder) => join(folder.host, "orders.json");

/** All of Regatta's environment that a game gets. */
const BASIC_VARIABLES = ["PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TMPDIR"];

export function basicEnvironment(env = process.env): StringMap {
  return Object.fromEntries(
    BASIC_VARIABLES.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])),
  );
}

export function writeOrders(folder: DataFolder, orders: Orders): void {
  writePrivate(ordersPath(folder), JSON.stringify(orders));
}

export function readOrders(folder: DataFolder): Orders | undefined {
  const text = readIfPresent(ordersPath(folder));
  return text === undefined ? undefined : (JSON.parse(text) as Orders);
}
