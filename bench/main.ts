// `npm run bench`. docs/performance.md gives the method.
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "../src/support/log.ts";
import { runTrial, runTrialInLab } from "./launch.ts";
import type { Figure } from "./measure.ts";
import { type Column, markdownTable, summarise } from "./report.ts";
import { type SuiteName, SUITES, type Trial } from "./suites.ts";

interface Options {
  peer?: string;
  kubeconfig?: string;
  scenarios?: string[];
  servers?: number[];
  clients: number;
  minutes: number;
  runs?: number;
  json?: string;
}

const RUNS_DEFAULT = 3;

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

function whole(text: string): number {
  if (!Number.isInteger(positive(text))) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function contendersOf(name: SuiteName, { peer, kubeconfig }: Options) {
  const contenders = new Map<string, (trial: Trial) => Promise<Figure[]>>();
  if (!SUITES[name].needsCluster) return contenders.set("Regatta", runTrial);
  if (kubeconfig) return contenders.set("Installed", (trial) => runTrial(trial, { KUBECONFIG: kubeconfig }));
  contenders.set("Regatta", runTrialInLab);
  return peer ? contenders.set("Peer", (trial) => runTrialInLab(trial, peer)) : contenders;
}

/** Contenders take turns, so that a change in the machine's speed falls on all alike. */
async function measure(name: SuiteName, options: Options): Promise<Column[]> {
  const suite = SUITES[name];
  const { clients, minutes, servers: sizes = suite.sizes, runs = suite.runs ?? RUNS_DEFAULT } = options;
  const scenarios = suite.scenarios.filter((scenario) => options.scenarios?.includes(scenario) ?? true);
  const columns = [...contendersOf(name, options)].flatMap(([contender, launch]) =>
    sizes.map((servers) => ({
      title: sizes.length > 1 ? `${contender}, ${servers.toLocaleString("en")}` : contender,
      runs: [] as Figure[][],
      launch: () => launch({ suite: name, scenarios, size: { servers, clients, minutes } }),
    })),
  );
  for (let run = 1; run <= runs; run++) {
    for (const column of columns) {
      console.error(`${name}: ${column.title}, run ${run} of ${runs}`);
      column.runs.push(await column.launch());
    }
  }
  const method = `Medians of ${runs}, with ${sizes.join(" and ")} servers and ${clients} clients.`;
  console.log(`### ${suite.title}\n\n${method}\n\n${markdownTable(columns)}\n`);
  return columns;
}

async function bench(names: SuiteName[], options: Options): Promise<void> {
  const known = names.flatMap((name) => SUITES[name].scenarios);
  const unknown = options.scenarios?.find((scenario) => !known.includes(scenario));
  if (unknown) throw new Error(`there is no scenario "${unknown}" in ${names.join(", ")}; see --help`);

  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node.js ${process.version}`;
  console.log(`${machine}\n`);
  const suites: Record<string, object> = {};
  for (const name of names) {
    const columns = await measure(name, options);
    suites[name] = { columns: columns.map(({ title }) => title), rows: summarise(columns) };
    if (options.json)
      writeFileSync(options.json, `${JSON.stringify({ machine, options, suites }, null, 2)}\n`);
  }
}

const suiteHelp = Object.entries(SUITES).map(([name, { scenarios }]) => `  ${name}: ${scenarios.join(", ")}`);

// Ctrl-C reaches the running trial too. Waiting for it to end lets its cluster be taken down.
process.on("SIGINT", () => {});

await new Command("npm run bench --")
  .description("Times Regatta, and prints a Markdown table for each suite.")
  .addArgument(new Argument("[suites...]").choices(Object.keys(SUITES)).default(["machine"], "machine"))
  .option("--peer <command>", "a shell command that installs the peer into the lab cluster in LAB_STATE")
  .addOption(new Option("--kubeconfig <file>", "time what this test cluster has installed").conflicts("peer"))
  .option("--scenarios <a,b>", "only these", (list) => list.split(","))
  .option("--servers <n,m>", "sizes, a column for each (default: by suite)", (list) =>
    list.split(",").map(whole),
  )
  .option("--clients <n>", "callers at once in a burst", whole, 100)
  .option("--minutes <n>", "how long sidecars run before their memory is read", positive, 10)
  .option("--runs <n>", `runs to take the median of (default: ${RUNS_DEFAULT}; sidecar: 1)`, whole)
  .option("--json <file>", "also write every run's figures here")
  .addHelpText("after", `\nScenarios of each suite:\n${suiteHelp.join("\n")}`)
  .action(bench)
  .parseAsync()
  .catch((error) => {
    console.error(`bench: ${messageOf(error)}`);
    process.exitCode = 1;
  });
