import { Command } from "commander";
import { dataDirOption } from "../options.ts";

export const down = new Command("down")
  .summary("stop the control plane and every game on this machine")
  .description("Stops the control plane and every game. Fleets stay stored, and fill again at the next `up`.")
  .addOption(dataDirOption())
  .option("--force", "end matches in play without asking")
  .action(async (options) => (await import("../actions/down.ts")).down(options));
