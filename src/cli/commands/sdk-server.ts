import { Command, Option } from "commander";
import { duration, examples, portNumber, wholeNumber } from "../options.ts";

/** Each is also read from the environment, under its name in upper case. */
const option = (flags: string, description: string) => {
  const made = new Option(flags, description);
  return made.env(made.name().toUpperCase().replaceAll("-", "_"));
};
const truth = (text: string) => !/^(0|f|false)$/i.test(text);

export const sdkServer = new Command("sdk-server")
  .summary("serve the SDK to a game that you start yourself")
  .description(
    "Serves the game SDK: in memory with --local, or for one stored GameServer with --gameserver-name.",
  )
  .addOption(option("--local [bool]", "keep the GameServer in memory").argParser(truth))
  .addOption(option("-f, --file <file>", "with --local: the GameServer to serve, read again when it changes"))
  .addOption(
    option("--test <calls>", "exit with 1 unless exactly these calls are made, such as ready,health"),
  )
  .addOption(option("--sdk-name <name>", "a tag for the log"))
  .addOption(option("--address <host>", "where to listen").default("localhost"))
  .addOption(option("--grpc-port <port>", "the gRPC port").argParser(portNumber).default(9357))
  .addOption(option("--http-port <port>", "the REST port").argParser(portNumber).default(9358))
  .addOption(option("--health-port <port>", "accepted, and unused outside a Pod").hideHelp())
  .addOption(option("--delay <seconds>", "wait this long before starting").argParser(wholeNumber))
  .addOption(
    option("--timeout <seconds>", "with --local or --test: exit after this long").argParser(wholeNumber),
  )
  .addOption(option("--gameserver-name <name>", "the stored GameServer to serve"))
  .addOption(option("--pod-namespace <name>", "its namespace (default: the context's)"))
  .option("--kubeconfig <file>", "default: $KUBECONFIG, else the data folder's, else ~/.kube/config")
  .addOption(
    new Option("--graceful-termination [bool]", "after a signal, serve until the game is done").argParser(
      truth,
    ),
  )
  .addOption(
    option("--request-rate-limit <duration>", "the least time between writes of labels").argParser(duration),
  )
  .addOption(option("--feature-gates <query>", "such as PlayerTracking=true"))
  .addHelpText(
    "after",
    examples("regatta sdk-server --local", "regatta sdk-server --gameserver-name my-dev-server"),
  )
  .action(async (options) => (await import("../actions/sdk-server.ts")).sdkServer(options));
