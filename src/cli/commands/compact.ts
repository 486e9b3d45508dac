import { apiCommand, examples, outputOption } from "../options.ts";

export const compact = apiCommand("compact")
  .summary("let fleets' idle servers be moved to free nodes")
  .description(
    "Turns compaction on for these fleets. With --dry-run it shows which nodes that would empty, and why not the others.",
  )
  .argument("[fleets...]", "Packed fleets; a dry run without any shows the plan as things stand")
  .option("--dry-run", "change nothing")
  .addOption(outputOption())
  .addHelpText("after", examples("regatta compact guess --dry-run", "regatta compact guess"))
  .action(async (fleets, options) => (await import("../actions/compact.ts")).compact(fleets, options));
