// A file in commands/ only declares its command. Its action imports the work, so that help is instant.
import type { Command } from "commander";
import { allocate } from "./commands/allocate.ts";
import { apply } from "./commands/apply.ts";
import { check } from "./commands/check.ts";
import { completion } from "./commands/completion.ts";
import { remove } from "./commands/delete.ts";
import { describe } from "./commands/describe.ts";
import { down } from "./commands/down.ts";
import { get } from "./commands/get.ts";
import { init } from "./commands/init.ts";
import { logs } from "./commands/logs.ts";
import { scale } from "./commands/scale.ts";
import { schema } from "./commands/schema.ts";
import { sdkServer } from "./commands/sdk-server.ts";
import { up } from "./commands/up.ts";

/** In the order of `--help`. */
export const COMMANDS: Command[] = [
  // One machine
  up,
  down,

  // Fleets and servers
  apply,
  get,
  describe,
  scale,
  allocate,
  logs,
  remove,

  // Developing a game
  init,
  sdkServer,
  check,
  schema,
  completion,
];
