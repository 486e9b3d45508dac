// Options that several commands share. Help loads this file, so it imports nothing heavy.
import { Command, InvalidArgumentError, Option } from "commander";
import { parseDuration } from "../support/duration.ts";

export interface ApiOptions {
  kubeconfig?: string;
  dataDir?: string;
  context?: string;
  namespace?: string;
}

export interface OutputOptions {
  output?: "json" | "yaml" | "name" | "wide";
}

export interface WaitOptions {
  wait?: boolean;
  timeout: number;
}

/** A command that talks to an API. Its action passes its options to `connect`. */
export function apiCommand(name: string): Command {
  return new Command(name)
    .optionsGroup("Connection:")
    .option("-n, --namespace <name>", "the namespace (default: the context's)")
    .option("--kubeconfig <file>", "default: $KUBECONFIG, else the data folder's, else ~/.kube/config")
    .option("--context <name>", "the kubeconfig's context to use")
    .addOption(
      new Option("--data-dir <folder>", "talk to the `regatta up` of this folder").conflicts("kubeconfig"),
    )
    .optionsGroup("Options:");
}

/** A command that takes `SelectOptions`. */
export function selectingCommand(name: string): Command {
  return apiCommand(name)
    .option("-l, --selector <labels>", "only those with these labels, such as agones.dev/fleet=guess")
    .option("--field-selector <fields>", "only those with these fields, such as status.state=Ready");
}

export function dataDirOption(): Option {
  return new Option(
    "--data-dir <folder>",
    "where everything is kept (default: $REGATTA_DATA_DIR, else ~/.regatta)",
  );
}

export function outputOption(...more: ("name" | "wide")[]): Option {
  return new Option("-o, --output <format>", "the output's format").choices(["json", "yaml", ...more]);
}

export function filesOption(): Option {
  return new Option(
    "-f, --filename <path>",
    "a file, a folder, or - for standard input; repeatable",
  ).argParser(repeated);
}

export function timeoutOption(): Option {
  return new Option("--timeout <duration>", "how long to wait").argParser(duration).default(300_000, "5m");
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 0 or more.");
  return Number(text);
}

export function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("It must be a port, from 0 to 65535.");
  return Number(text);
}

/** In milliseconds. */
export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError("It must be a duration such as 30s or 5m.");
  return ms;
}

export function keyValue(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("It must be written key=value.");
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

/** For `addHelpText("after", …)`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
