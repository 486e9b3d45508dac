// The entry point of the chart's Deployments: `roles.js ROLE`.
import { startPing } from "../../ping/ping.ts";
import { sleep, systemClock } from "../../support/clock.ts";
import { own } from "../../support/json.ts";
import { createLog, messageOf, parseLogLevel } from "../../support/log.ts";
import { terminationSignal } from "../../support/signals.ts";
import { readConfig } from "../config.ts";
import type { RoleOptions } from "./role.ts";

const PING_PORT = 8080;

const ROLES: Record<string, (options: RoleOptions) => Promise<void>> = {
  controller: async (options) => (await import("./controller.ts")).runController(options),
  allocator: async (options) => (await import("./allocator.ts")).runAllocator(options),
  takeover: async (options) => (await import("./takeover.ts")).prepareTakeover(options),
  bridge: async (options) => (await import("./bridge.ts")).runBridge(options),
  async ping({ config, log, terminated }) {
    await startPing({ ...config.ping, httpPort: PING_PORT, udpPort: PING_PORT, log });
    await terminated;
    await sleep(systemClock, config.drainSeconds * 1000);
  },
};

const log = createLog(parseLogLevel(process.env.LOG_LEVEL));
try {
  const run = own(ROLES, process.argv[2] ?? "");
  if (!run) throw new Error(`name a role: ${Object.keys(ROLES).join(", ")}`);
  await run({ ...readConfig(), log, terminated: terminationSignal() });
  process.exit(0);
} catch (error) {
  log.error(messageOf(error));
  process.exit(1);
}
