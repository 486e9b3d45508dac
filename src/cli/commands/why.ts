import { apiCommand, examples, outputOption } from "../options.ts";

export const why = apiCommand("why")
  .summary("explain a server, living or gone, or a fleet that is not filling")
  .description("Explains what a server is waiting for or how it ended, or what keeps a fleet from its size.")
  .argument("<name>", "a server's or a fleet's name, or gs/NAME or fleet/NAME")
  .addOption(outputOption())
  .addHelpText("after", examples("regatta why guess", "regatta why guess-x7k2p-9qfwd"))
  .action(async (name, options) => (await import("../actions/why.ts")).why(name, options));
