// Gives each trial a fresh process and, if it needs one, a fresh lab cluster.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { Figure } from "./measure.ts";
import type { Trial } from "./suites.ts";

const CLUSTER = fileURLToPath(new URL("../lab/cluster", import.meta.url));
const TRIAL = fileURLToPath(new URL("trial.ts", import.meta.url));

type Command = [string, ...string[]];

async function run([program, ...args]: Command, env: NodeJS.ProcessEnv): Promise<string> {
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [output] = await Promise.all([text(child.stdout), once(child, "exit")]);
  if (child.exitCode !== 0)
    throw new Error(`${program} ended with ${child.signalCode ?? `code ${child.exitCode}`}`);
  return output;
}

/** `wrapper` is a command that runs the rest of its arguments. */
export async function runTrial(trial: Trial, env: NodeJS.ProcessEnv = {}, wrapper: Command = ["env"]) {
  const node = [process.execPath, "--expose-gc", "--max-old-space-size=12000", "--import", "tsx"];
  return JSON.parse(await run([...wrapper, ...node, TRIAL, JSON.stringify(trial)], env)) as Figure[];
}

/** `installer` is a shell command, run with `LAB_STATE` set once the cluster is up. Without one, Regatta is installed. */
export async function runTrialInLab(trial: Trial, installer?: string): Promise<Figure[]> {
  const env = { LAB_STATE: await mkdtemp(join(tmpdir(), "regatta-bench-")) };
  try {
    await run([CLUSTER, installer ? "start" : "up"], env);
    if (installer) {
      await run([CLUSTER, "game"], env);
      await run(["bash", "-c", installer], env);
    }
    return await runTrial(trial, env, [CLUSTER, "exec"]);
  } finally {
    await run([CLUSTER, "down"], env);
  }
}
