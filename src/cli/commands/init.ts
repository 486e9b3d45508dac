import { Command } from "commander";
import { examples } from "../options.ts";

export const init = new Command("init")
  .summary("write a working game, Fleet and autoscaler")
  .description(
    "Writes a small game that needs only Node.js, with a Fleet and an autoscaler. It overwrites nothing.",
  )
  .argument("[folder]", "where to write them", ".")
  .option("--name <name>", "the fleet's name (default: the folder's)")
  .addHelpText("after", examples("regatta init my-game"))
  .action(async (folder, options) => (await import("../actions/init.ts")).init(folder, options));
