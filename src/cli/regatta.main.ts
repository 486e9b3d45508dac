#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { messageOf } from "../support/log.ts";
import { VERSION } from "../support/version.ts";
import { COMMANDS } from "./command-list.ts";
import { CommandError, Exit } from "./exit.ts";
import { tell } from "./terminal.ts";

const program = new Command("regatta")
  .description("Keeps fleets of dedicated game servers warm, on one machine or on Kubernetes.")
  .version(VERSION)
  .showHelpAfterError("Add --help for options and examples.")
  .exitOverride();
for (const command of COMMANDS) {
  program.addCommand(command.copyInheritedSettings(program));
  for (const inner of command.commands) inner.copyInheritedSettings(program);
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && Exit.usage;
  else {
    tell(`error: ${messageOf(error)}`);
    process.exitCode = error instanceof CommandError ? error.exitCode : Exit.failed;
  }
}
