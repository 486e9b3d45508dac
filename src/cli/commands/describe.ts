import { examples, outputOption, selectingCommand } from "../options.ts";

export const describe = selectingCommand("describe")
  .summary("show an object in full, with its events")
  .description("Shows objects in full, with their latest events and, for a fleet, its servers.")
  .argument("<objects...>", "KIND [NAME...], or KIND/NAME...")
  .addOption(outputOption())
  .addHelpText("after", examples("regatta describe fleet guess"))
  .action(async (words, options) => (await import("../actions/describe.ts")).describe(words, options));
