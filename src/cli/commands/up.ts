import { Command, InvalidArgumentError, Option } from "commander";
import { LOG_LEVELS } from "../../support/log.ts";
import { dataDirOption, examples, filesOption, portNumber, repeated } from "../options.ts";

function portRange(text: string, earlier: Record<string, object> = {}) {
  const [, name = "default", min, max] = /^(?:([^=]+)=)?(\d+)-(\d+)$/.exec(text) ?? [];
  if (!min) throw new InvalidArgumentError("It must be written 7000-8000, or NAME=9000-9100.");
  return { ...earlier, [name]: { min: Number(min), max: Number(max) } };
}

export const up = new Command("up")
  .summary("run the control plane on this machine")
  .description("Runs the control plane in the foreground. Games outlive it; `regatta down` stops them.")
  .addOption(dataDirOption())
  .addOption(filesOption())
  .option("--address <host>", "the address that players are given", "127.0.0.1")
  .option(
    "--port-range <range>",
    "game ports (default: 7000-8000); NAME=MIN-MAX adds a named range",
    portRange,
  )
  .option("--port <port>", "the API's port; 0 takes a free one", portNumber, 9350)
  .option("--allocator-port <port>", "the allocator's port, for gRPC and REST", portNumber, 9351)
  .option("--dashboard-port <port>", "the dashboard's port, on 127.0.0.1; 0 takes a free one", portNumber, 0)
  .option("--no-dashboard", "serve no dashboard, and so print no login link")
  .option("--listen <host>", "where the API listens", "127.0.0.1")
  .option("--allocator-listen <host>", "where the allocator listens", "127.0.0.1")
  .option("--tls-name <host>", "another name for the certificate to cover; repeatable", repeated)
  .addOption(
    new Option(
      "--container-engine <command>",
      "runs images; or none (default: podman or docker, if installed)",
    ).env("REGATTA_CONTAINER_ENGINE"),
  )
  .option("--feature-gates <query>", "such as PlayerTracking=true&WasmAutoscaler=true")
  .addOption(new Option("--log-level <level>", "what is logged").choices(LOG_LEVELS).default("info"))
  .addHelpText(
    "after",
    examples("regatta up -f fleet.yaml", "regatta up --address 203.0.113.7 --allocator-listen 0.0.0.0"),
  )
  .action(async (options) => (await import("../actions/up.ts")).up(options));
