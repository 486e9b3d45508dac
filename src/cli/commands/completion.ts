import { Argument, Command, Option } from "commander";
import { examples } from "../options.ts";

export const completion = new Command("completion")
  .summary("print a script for tab completion")
  .description("Prints a script that completes commands, options, kinds and the names of objects.")
  .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish"]))
  // The scripts call back with this, so that they never go out of date.
  .addOption(new Option("--words <lines>", "the words typed so far, one on each line").hideHelp())
  .addHelpText(
    "after",
    examples(
      "source <(regatta completion bash)",
      "source <(regatta completion zsh)",
      "regatta completion fish | source",
    ),
  )
  .action(async (shell, options, self: Command) =>
    (await import("../actions/completion.ts")).completion(self.parent ?? self, shell, options),
  );
