import { Option } from "commander";
import { apiCommand, duration, examples, keyValue, outputOption } from "../options.ts";

export const allocate = apiCommand("allocate")
  .summary("take a Ready server for a match")
  .description("Takes a Ready server for a match and prints its ADDRESS:PORT. Exits with 3 if there is none.")
  .argument("[fleet...]", "NAME or fleet/NAME (default: any server in the namespace)")
  .usage("[options] [fleet]")
  .option("--fleet <name>", "the same as the argument")
  .option("-l, --selector <labels>", "labels that the server must have, such as map=desert,mode!=ranked")
  .addOption(new Option("--scheduling <strategy>", "default: Packed").choices(["Packed", "Distributed"]))
  .option("--label <key=value>", "a label to put on the server; repeatable", keyValue)
  .option("--annotation <key=value>", "an annotation to put on the server; repeatable", keyValue)
  .addOption(
    new Option("-f, --filename <file>", "send this GameServerAllocation instead").conflicts([
      "fleet",
      "selector",
      "scheduling",
      "label",
      "annotation",
    ]),
  )
  .option("--idempotency-key <key>", "repeating a request with this key gives the same server")
  .option("--wait <duration>", "with no server free, wait this long for one", duration)
  .addOption(outputOption("name"))
  .addHelpText(
    "after",
    examples(
      "regatta allocate guess",
      "regatta allocate guess --label map=desert -o json",
      "regatta allocate -f request.yaml",
    ),
  )
  .action(async (words, options) => (await import("../actions/allocate.ts")).allocate(words, options));
