// Podman or Docker, through the command line that they share.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { PodSpec } from "../../../resources/core.ts";
import type { StringMap } from "../../../resources/meta.ts";
import { SIDECAR_CONTAINER } from "../../../resources/names.ts";

export interface Engine {
  /** The program, then any arguments that go before its subcommand. */
  command: string[];
  env: StringMap;
}

const ENGINE_VARIABLE = /^(DOCKER_|CONTAINERS?_|XDG_|REGISTRY_AUTH_FILE$|DBUS_SESSION_BUS_ADDRESS$)/;

/** Time enough to pull a large image. An engine that hangs must not hold a Pod for ever. */
const ANSWER_TIMEOUT_MS = 15 * 60_000;

/** `given` is a command or `none`. By default it is the first engine on the PATH. */
export function findEngine(given: string | undefined, basics: StringMap): Engine | undefined {
  const isInstalled = (name: string) =>
    basics.PATH?.split(delimiter).some((dir) => existsSync(join(dir, name)));
  const command = given ?? ["podman", "docker"].find(isInstalled);
  // The SDK's relay is this machine's own Node.js, which runs in a container only on Linux.
  if (!command || command === "none" || process.platform !== "linux") return undefined;
  const own = Object.entries(process.env).filter(([name]) => ENGINE_VARIABLE.test(name));
  return {
    command: command.trim().split(/\s+/),
    env: { ...basics, ...(Object.fromEntries(own) as StringMap) },
  };
}

/** A container without a command has nothing but its image to run. All of its Pod then runs in containers. */
export function needsEngine({ containers, initContainers = [] }: PodSpec): boolean {
  return [...initContainers, ...containers].some(
    ({ name, command }) => name !== SIDECAR_CONTAINER && !command?.length,
  );
}

/** Resolves to the output, and rejects with the engine's own words. */
export async function ask(
  { command: [program = "", ...flags], env }: Engine,
  ...args: string[]
): Promise<string> {
  try {
    return (
      await promisify(execFile)(program, [...flags, ...args], { env, cwd: "/", timeout: ANSWER_TIMEOUT_MS })
    ).stdout.trim();
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new Error(`${program} ${args[0]}: ${stderr?.trim().split("\n").at(-1) || message}`, {
      cause: error,
    });
  }
}
