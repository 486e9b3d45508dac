import { isIP } from "node:net";
import { dataFolder, defaultDataDir } from "../../local/data-folder.ts";
import { type Machine, startMachine } from "../../local/machine.ts";
import { parseGates } from "../../resources/gates.ts";
import { GameServers } from "../../resources/kinds.ts";
import { isSubdomain } from "../../resources/labels.ts";
import { checkPortRanges, DEFAULT_SETTINGS, type Settings } from "../../resources/settings.ts";
import { isInUse, isLive } from "../../resources/states.ts";
import { createLog, type LogLevel, messageOf } from "../../support/log.ts";
import { terminationSignal } from "../../support/signals.ts";
import { usageError } from "../exit.ts";
import { plural, print, readableLog, shellWord, tell } from "../terminal.ts";
import { apply } from "./apply.ts";
import { startDashboard } from "./dashboard.ts";

export interface UpOptions {
  dataDir?: string;
  filename?: string[];
  address: string;
  portRange?: Settings["portRanges"];
  port: number;
  allocatorPort: number;
  dashboard: boolean;
  dashboardPort: number;
  listen: string;
  allocatorListen: string;
  tlsName?: string[];
  containerEngine?: string;
  featureGates?: string;
  logLevel: LogLevel;
}

const FILL_TIMEOUT_MS = 300_000;

export async function up(options: UpOptions): Promise<void> {
  const folder = dataFolder(options.dataDir);
  const settings = settingsFrom(options);
  const terminated = terminationSignal();
  const machine = await startMachine({
    folder,
    settings,
    log: createLog(options.logLevel, process.stderr.isTTY ? readableLog : undefined),
    address: options.address,
    api: { host: options.listen, port: options.port },
    allocator: { host: options.allocatorListen, port: options.allocatorPort },
    containerEngine: options.containerEngine,
    tlsNames: options.tlsName ?? [],
  }).catch((error) => {
    // Watches that have started would keep the process alive.
    tell(`error: ${messageOf(error)}`);
    process.exit(1);
  });
  const where =
    folder.root === dataFolder(defaultDataDir()).root ? "" : ` --data-dir ${shellWord(folder.root)}`;
  const link = options.dashboard
    ? await startDashboard({ dataDir: folder.root }, options.dashboardPort).catch(
        (error) => `not served: ${messageOf(error)}`,
      )
    : `run: regatta dashboard${where}`;
  print(
    [
      "Regatta is up.",
      `  Dashboard  ${link}`,
      `  API        ${machine.apiUrl}  (kubeconfig: ${folder.kubeconfig})`,
      `  Allocator  ${machine.allocatorEndpoint}  (certificates: ${folder.allocator})`,
    ].join("\n"),
  );
  if (options.filename) {
    // A mistake in a file must not take the control plane from the games that are already running.
    apply(options.filename, { dataDir: folder.root, wait: true, timeout: FILL_TIMEOUT_MS }).catch((error) =>
      tell(`error: ${messageOf(error)}`),
    );
  }
  await terminated;
  const farewell = stillRunning(machine, where);
  await machine.close();
  tell(farewell);
  process.exit(0);
}

function settingsFrom({ featureGates, portRange, address }: UpOptions): Settings {
  try {
    if (!isIP(address) && !isSubdomain(address.toLowerCase()))
      throw new Error(`--address must be an IP address or a DNS name, not "${address}"`);
    const portRanges = { ...DEFAULT_SETTINGS.portRanges, ...portRange };
    checkPortRanges(portRanges);
    return { ...DEFAULT_SETTINGS, gates: parseGates(featureGates), portRanges };
  } catch (error) {
    throw usageError(messageOf(error));
  }
}

function stillRunning({ context }: Machine, where: string): string {
  const servers = [...context.mirror(GameServers).values()].filter(isLive);
  const matches = plural(servers.filter(isInUse).length, "match", "matches");
  return [
    `\nThe control plane has stopped. Still running: the host process and ${plural(servers.length, "game server")}, with ${matches} in play.`,
    `  regatta up${where}    carries on`,
    `  regatta down${where}  stops everything`,
  ].join("\n");
}
