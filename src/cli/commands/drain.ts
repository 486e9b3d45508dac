import { apiCommand, duration, examples } from "../options.ts";

export const drain = apiCommand("drain")
  .summary("empty a node without ending a match")
  .description(
    "Cordons a node and waits until no game server is left on it. Idle servers are replaced elsewhere first, and matches play to their end.",
  )
  .argument("<node>", "its name; one machine is called local")
  .option("--undo", "uncordon it instead")
  .option("--no-wait", "return once it is cordoned")
  .option("--timeout <duration>", "how long to wait (default: for ever)", duration)
  .addHelpText("after", examples("regatta drain local", "regatta drain local --undo"))
  .action(async (node, options) => (await import("../actions/drain.ts")).drain(node, options));
