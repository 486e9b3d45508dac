import { apiCommand, examples, outputOption, timeoutOption, wholeNumber } from "../options.ts";

export const scale = apiCommand("scale")
  .summary("set how many servers a fleet keeps")
  .description("Sets how many servers a fleet keeps, Allocated ones included. It never ends a match.")
  .usage("[options] <fleet> <replicas>")
  .argument("<fleet...>", "NAME or fleet/NAME, then the number of servers")
  .option("--replicas <count>", "the number of servers, as kubectl takes it", wholeNumber)
  .option("--wait", "wait until the fleet has that size (default on a terminal)")
  .option("--no-wait", "return as soon as the size is stored")
  .addOption(timeoutOption())
  .addOption(outputOption())
  .addHelpText("after", examples("regatta scale guess 10", "regatta scale fleet/guess --replicas 0 --wait"))
  .action(async (words, options) => (await import("../actions/scale.ts")).scale(words, options));
