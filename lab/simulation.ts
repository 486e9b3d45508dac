import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("nodes.ts", import.meta.url));

/** Runs `cluster nodes` as a process of its own, so that its work delays no measurement. Resolves to its stop. */
export async function startSimulation(nodes: number, podsEach = 110): Promise<() => Promise<void>> {
  const child = spawn(process.execPath, ["--import", "tsx", PROGRAM, String(nodes), String(podsEach)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  await Promise.race([once(child.stdout, "data"), exited]);
  if (child.exitCode !== null) throw new Error(`the simulator exited with code ${child.exitCode}`);
  return async () => {
    child.kill();
    await exited;
  };
}
