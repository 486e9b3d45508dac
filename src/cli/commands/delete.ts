import { examples, filesOption, outputOption, selectingCommand, timeoutOption } from "../options.ts";

export const remove = selectingCommand("delete")
  .summary("delete objects, asking first if that ends a match")
  .description("Deletes objects. If that would end a match in play, it asks first, or needs --force.")
  .argument("[objects...]", "KIND NAME..., or KIND/NAME...")
  .addOption(filesOption().conflicts(["selector", "fieldSelector", "all"]))
  .option("--all", "every object of the kind in the namespace")
  .option("--force", "end matches in play without asking")
  .option("--ignore-not-found", "pass over objects that do not exist")
  .option("--no-wait", "return without waiting for the objects to go")
  .addOption(timeoutOption())
  .addOption(outputOption("name"))
  .addHelpText("after", examples("regatta delete fleet guess", "regatta delete -f fleet.yaml --force"))
  .action(async (words, options) => (await import("../actions/delete.ts")).remove(words, options));
