// A file in commands/ only declares its command. Its action imports the work, so that help is instant.
import type { Command } from "commander";

/** In the order of `--help`. */
export const COMMANDS: Command[] = [
  // One machine

  // Fleets and servers

  // Developing a game
];
