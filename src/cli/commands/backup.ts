import { Command } from "commander";
import { dataDirOption, examples } from "../options.ts";

const actions = () => import("../actions/backup.ts");

export const backup = new Command("backup")
  .summary("save this machine's fleets, autoscalers, policies and secrets")
  .description("Saves what you have declared on a running machine, as a manifest that only you can read.")
  .argument("<file>", "where to write it")
  .addOption(dataDirOption())
  .addHelpText("after", examples("regatta backup regatta.json"))
  .action(async (file, options) => (await actions()).backup(file, options));

export const restore = new Command("restore")
  .summary("bring a backup back into a running machine")
  .description(
    "Stores every object of a backup, over any of the same name. It deletes nothing and ends no match.",
  )
  .argument("<file>", "what `regatta backup` wrote")
  .addOption(dataDirOption())
  .action(async (file, options) => (await actions()).restore(file, options));
