import { createInterface } from "node:readline";
import { CommandError, Exit } from "./exit.ts";
import { tell } from "./terminal.ts";

/** States what is at stake and returns only if the user agrees. With no terminal to ask on, it names `--force`. */
export async function confirm(stakes: string, question: string): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new CommandError(Exit.declined, `${stakes}\nNothing was changed. Add --force to go ahead.`);
  }
  tell(stakes);
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    prompt.once("close", () => resolve("")).question(`${question} [y/N] `, resolve);
  });
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new CommandError(Exit.declined, "nothing was changed");
}
