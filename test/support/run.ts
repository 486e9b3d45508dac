import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../..");
export const REGATTA = [process.execPath, join(ROOT, "dist/regatta.js")];

/** Resolves whatever the exit code. */
export async function run([program, ...args], { input = "", env, cwd = ROOT } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { code, stdout, stderr };
}

/** Gives the output, and throws unless the command succeeds. */
export async function output(command, options?) {
  const { code, stdout, stderr } = await run(command, options);
  if (code !== 0) throw new Error(`${command.join(" ")} ended with ${code}:\n${stderr}${stdout}`);
  return stdout.trim();
}

export function scratchFolder(cleanUp = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "regatta-test-"));
  cleanUp(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a process that is ended with the test. `output` collects what it prints. */
export function background([program, ...args], { env, cwd = ROOT } = {}) {
  const child = Object.assign(spawn(program, args, { cwd, env: { ...process.env, ...env } }), { output: "" });
  const exited = once(child, "close");
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (child.output += chunk));
  onTestFinished(() => void child.kill());
  return Object.assign(child, { exited });
}
