// Runs a container as an attached `run` of the engine. That is an ordinary process, which passes on the
// container's output, signals and exit code, so it is started, stopped and adopted like any other.
import type { Container } from "../../../resources/core.ts";
import { writePrivate } from "../../private-files.ts";
import type { PodFiles, PodRecord } from "../pod-record.ts";
import { processRunner } from "../process-runner.ts";
import type { Exit, Runner } from "../runner.ts";
import { runArguments, sandboxName, securityContextOf } from "./arguments.ts";
import { ask, type Engine } from "./engine.ts";
import { removeContainer, Sandbox } from "./sandbox.ts";

export function containerRunner(engine: Engine, record: PodRecord, files: PodFiles): Runner {
  const sandbox = new Sandbox(engine, record, files);

  /** Killing the engine's client leaves the container running. */
  async function afterExit(name: string, exit: Exit): Promise<Exit> {
    const wasOutOfMemory = await ask(engine, "inspect", "--format={{.State.OOMKilled}}", name).catch(
      () => "",
    );
    await removeContainer(engine, name).catch(() => {});
    return wasOutOfMemory === "true" ? { ...exit, reason: "OOMKilled" } : exit;
  }

  async function requireNonRoot(container: Container): Promise<void> {
    const { runAsNonRoot, runAsUser } = securityContextOf(record.pod, container);
    if (!runAsNonRoot) return;
    const user = String(runAsUser ?? (await userOfImage(engine, container)));
    if (/^(0|root|)(:|$)/.test(user))
      throw new Error("runAsNonRoot is set, and the container would run as root");
  }

  return {
    async start({ container, argv, env, logPath }, recordId) {
      const name = `${sandboxName(record.pod)}-${container.name}`;
      await requireNonRoot(container);
      await sandbox.start(container);
      await removeContainer(engine, name).catch(() => {});
      // Arguments can be read by other users, so only what a file cannot hold goes into them.
      const variables = Object.entries(env).map((pair) => pair.join("="));
      const isOneLine = (variable: string) => !/[\r\n]/.test(variable);
      writePrivate(`${logPath}.env`, variables.filter(isOneLine).join("\n"));
      const options = [
        `--name=${name}`,
        `--env-file=${logPath}.env`,
        ...variables.filter((each) => !isOneLine(each)).map((each) => `--env=${each}`),
      ];
      const client = [...engine.command, "run", ...options, ...runArguments(record.pod, container, argv)];
      const running = await processRunner.start(
        { container, argv: client, env: engine.env, workingDir: "/", logPath },
        recordId,
      );
      return {
        stop: (graceMs) => running.stop(graceMs),
        exited: running.exited.then((exit) => afterExit(name, exit)),
      };
    },
    async adopt(containerId) {
      await sandbox.bridge();
      return processRunner.adopt(containerId);
    },
    clearUp: () => sandbox.remove(),
  };
}

async function userOfImage(engine: Engine, { image = "", imagePullPolicy }: Container): Promise<string> {
  const inspect = () => ask(engine, "image", "inspect", "--format={{.Config.User}}", "--", image);
  const pullFirst = () => ask(engine, "pull", "--", image).then(inspect);
  if (imagePullPolicy === "Always") return pullFirst();
  return imagePullPolicy === "Never" ? inspect() : inspect().catch(pullFirst);
}
