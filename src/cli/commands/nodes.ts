import { apiCommand, outputOption } from "../options.ts";

export const nodes = apiCommand("nodes")
  .summary("show the matches and idle servers on each node, and what holds it up")
  .description("Shows the matches and idle servers on each node, and what keeps it from being emptied.")
  .addOption(outputOption())
  .action(async (options) => (await import("../actions/nodes.ts")).nodes(options));
