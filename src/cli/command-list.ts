// A file in commands/ only declares its command. Its action imports the work, so that help is instant.
import type { Command } from "commander";
import { allocate } from "./commands/allocate.ts";
import { apply } from "./commands/apply.ts";
import { backup, restore } from "./commands/backup.ts";
import { check } from "./commands/check.ts";
import { compact } from "./commands/compact.ts";
import { completion } from "./commands/completion.ts";
import { dashboard } from "./commands/dashboard.ts";
import { remove } from "./commands/delete.ts";
import { describe } from "./commands/describe.ts";
import { doctor } from "./commands/doctor.ts";
import { down } from "./commands/down.ts";
import { drain } from "./commands/drain.ts";
import { get } from "./commands/get.ts";
import { init } from "./commands/init.ts";
import { logs } from "./commands/logs.ts";
import { nodes } from "./commands/nodes.ts";
import { rollout } from "./commands/rollout.ts";
import { scale } from "./commands/scale.ts";
import { schema } from "./commands/schema.ts";
import { sdkServer } from "./commands/sdk-server.ts";
import { up } from "./commands/up.ts";
import { why } from "./commands/why.ts";

/** In the order of `--help`. */
export const COMMANDS: Command[] = [
  // One machine
  up,
  down,
  backup,
  restore,

  // Fleets and servers
  apply,
  get,
  describe,
  scale,
  allocate,
  logs,
  why,
  dashboard,
  rollout,
  remove,

  // Nodes
  nodes,
  drain,
  compact,
  doctor,

  // Developing a game
  init,
  sdkServer,
  check,
  schema,
  completion,
];
