// `regatta up` with simulated games: `simulated-machine.ts FOLDER`.
import { dataFolder } from "../src/local/data-folder.ts";
import { startMachine } from "../src/local/machine.ts";
import { DEFAULT_SETTINGS } from "../src/resources/settings.ts";
import { createLog } from "../src/support/log.ts";
import { playGamesInstantly } from "./instant-games.ts";

const anyPort = { host: "127.0.0.1", port: 0 };
const { context, allocatorEndpoint } = await startMachine({
  folder: dataFolder(process.argv[2]),
  settings: { ...DEFAULT_SETTINGS, portRanges: { default: { min: 1024, max: 65_535 } } },
  log: createLog("warn"),
  address: "127.0.0.1",
  api: anyPort,
  allocator: anyPort,
  tlsNames: [],
  containerEngine: "none",
  runsGames: false,
});
playGamesInstantly(context);
console.log(`Allocator ${allocatorEndpoint}`);
