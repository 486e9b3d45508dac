import { apiCommand, examples, wholeNumber } from "../options.ts";

export const logs = apiCommand("logs")
  .summary("print what a server's game has written")
  .description("Prints the log of one server, or of each server in a fleet.")
  .usage("[options] <server>")
  .argument("<server...>", "a server's NAME, or fleet/NAME")
  .option("-f, --follow", "keep printing new lines")
  .option("--tail <lines>", "only this many of the last lines", wholeNumber)
  .option("-c, --container <name>", "default: the game's container")
  .option("-p, --previous", "the log of the container's run before this one")
  .addHelpText(
    "after",
    examples("regatta logs guess-x7k2p-9fj4d --follow", "regatta logs fleet/guess --tail 5"),
  )
  .action(async (words, options) => (await import("../actions/logs.ts")).logs(words, options));
