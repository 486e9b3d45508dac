import { apiCommand, examples, filesOption, outputOption, timeoutOption } from "../options.ts";

export const apply = apiCommand("apply")
  .summary("create or update what manifests describe")
  .description("Creates or updates the objects in YAML or JSON files. If any is refused, none is stored.")
  .argument("[files...]", "the same as --filename")
  .addOption(filesOption())
  .option("--dry-run", "have the server check everything, and store nothing")
  .option("--wait", "wait until each fleet has filled (default on a terminal)")
  .option("--no-wait", "return as soon as the objects are stored")
  .addOption(timeoutOption())
  .addOption(outputOption("name"))
  .addHelpText(
    "after",
    examples("regatta apply -f fleet.yaml", "regatta apply -f manifests/ --wait --timeout 1m"),
  )
  .action(async (files, options) => (await import("../actions/apply.ts")).apply(files, options));
