import { watchFile } from "node:fs";
import { readFile } from "node:fs/promises";
import { parseGates } from "../../resources/gates.ts";
import { CallChecklist } from "../../sdk/development/checklist.ts";
import { builtInServer, MemoryStore, serverFromFile } from "../../sdk/development/memory-store.ts";
import { type ServeOptions, serveSdk } from "../../sdk/serve.ts";
import { runSidecar } from "../../sdk/sidecar.ts";
import { sleep, systemClock } from "../../support/clock.ts";
import { createLog, parseLogLevel } from "../../support/log.ts";
import { terminationSignal } from "../../support/signals.ts";
import { usageError } from "../exit.ts";
import { connect } from "../session.ts";
import { readableLog } from "../terminal.ts";

export interface SdkServerOptions {
  local?: boolean;
  file?: string;
  test?: string;
  sdkName?: string;
  address: string;
  grpcPort: number;
  httpPort: number;
  delay?: number;
  timeout?: number;
  gameserverName?: string;
  podNamespace?: string;
  kubeconfig?: string;
  gracefulTermination?: boolean;
  requestRateLimit?: number;
  featureGates?: string;
}

type Common = Omit<ServeOptions, "store">;

const FILE_POLL_MS = 100;

export async function sdkServer(options: SdkServerOptions): Promise<void> {
  const { address, grpcPort, httpPort, local, test, gameserverName, sdkName } = options;
  if (!local && !test && !gameserverName) throw usageError("give --local, --test or --gameserver-name");
  if (options.file && !local) throw usageError("--file needs --local");
  const log = createLog(parseLogLevel(process.env.LOG_LEVEL), (level, message, fields) =>
    readableLog(level, sdkName ? `[${sdkName}] ${message}` : message, fields),
  );
  const common = { address, grpcPort, httpPort, log, gates: parseGates(options.featureGates) };
  await sleep(systemClock, (options.delay ?? 0) * 1000);
  const isPassed =
    local || !gameserverName ? await serveFromMemory(common, options) : await serveFromStore(common, options);
  process.exit(isPassed ? 0 : 1);
}

async function serveFromStore(common: Common, options: SdkServerOptions): Promise<boolean> {
  const { store, namespace } = await connect({
    kubeconfig: options.kubeconfig,
    namespace: options.podNamespace,
  });
  const ref = { namespace, name: options.gameserverName ?? "" };
  const behaviour = {
    writeGapMs: options.requestRateLimit,
    outlivesSignal: options.gracefulTermination ?? true,
  };
  await runSidecar({ ...common, ...behaviour, store, ref }, terminationSignal());
  return true;
}

async function serveFromMemory(
  common: Common,
  { local, test = "", file, timeout }: SdkServerOptions,
): Promise<boolean> {
  const { log, gates } = common;
  const load = async () =>
    file ? serverFromFile(await readFile(file, "utf8"), file) : builtInServer(gates, !local);
  const store = new MemoryStore(await load());
  const checklist = local ? undefined : new CallChecklist(test.split(","), store);
  const sdk = await serveSdk({
    ...common,
    store,
    mode: "local",
    writeGapMs: 0,
    onCall(name, request) {
      log.info(`${name} was called`);
      checklist?.note(name, request);
    },
  });
  sdk.observe(store.server);
  if (file) {
    watchFile(file, { interval: FILE_POLL_MS }, () => {
      load().then(
        (server) => sdk.observe(store.replace(server)),
        (error) => log.error("keeping the last good version", { error }),
      );
    });
  }
  log.info("serving the SDK", { grpcPort: sdk.grpcPort, httpPort: sdk.httpPort });
  await Promise.race([terminationSignal(), ...(timeout ? [sleep(systemClock, timeout * 1000)] : [])]);
  await sdk.close();
  const faults = checklist?.faults() ?? [];
  for (const fault of faults) log.error(fault);
  return faults.length === 0;
}
