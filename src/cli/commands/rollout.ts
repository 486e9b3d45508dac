import { Command } from "commander";
import { apiCommand, timeoutOption } from "../options.ts";

const actions = () => import("../actions/rollout.ts");
const onFleet = (name: string, summary: string) =>
  apiCommand(name)
    .description(summary)
    .argument("<fleet...>", "NAME or fleet/NAME")
    .usage("[options] <fleet>")
    .addOption(timeoutOption());
const changing = (name: string, summary: string) =>
  onFleet(name, summary)
    .option("--wait", "wait until it is over (default on a terminal)")
    .option("--no-wait", "return at once");

export const rollout = new Command("rollout")
  .summary("follow, restart or undo a fleet's rollout")
  .description("Follows, restarts or undoes a fleet's rollout. None of these ends a match.")
  .addCommand(
    onFleet("status", "wait until the rollout is over, or say why it is stalled").action(
      async (words, options) => (await actions()).status(words, options),
    ),
  )
  .addCommand(
    changing("restart", "replace every idle server").action(async (words, options) =>
      (await actions()).restart(words, options),
    ),
  )
  .addCommand(
    changing("undo", "go back to the template before this one").action(async (words, options) =>
      (await actions()).undo(words, options),
    ),
  );
