import { Command } from "commander";
import { examples, outputOption } from "../options.ts";

export const check = new Command("check")
  .summary("find faults in manifests, offline")
  .description(
    "Checks manifests as a server would, and for what a server admits but cannot make work. " +
      "It needs no server, passes over other projects' kinds, and exits with 1 on an error.",
  )
  .argument("<files...>", "files, folders, or - for standard input")
  .option("--strict", "fail on warnings too")
  .option(
    "--feature-gates <gates>",
    "the installation's gates, such as PlayerTracking=true&WasmAutoscaler=true",
  )
  .addOption(outputOption())
  .addHelpText(
    "after",
    examples("regatta check fleet.yaml autoscaler.yaml", "regatta check --strict manifests/"),
  )
  .action(async (paths, options) => (await import("../actions/check.ts")).check(paths, options));
