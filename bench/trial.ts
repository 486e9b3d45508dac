// One run of one suite against one installation, in a process of its own: `trial.ts TRIAL_AS_JSON`.
// The figures go to standard output as JSON, and to standard error as they come.
import type { Figure } from "./measure.ts";
import { format } from "./report.ts";
import { SUITES, type Trial } from "./suites.ts";

const trial = JSON.parse(process.argv[2] ?? "") as Trial;
const figures: Figure[] = [];
await SUITES[trial.suite].run(trial, (figure) => {
  console.error(`  ${figure.name}: ${format(figure.value, figure.unit)}`);
  figures.push(figure);
});
console.log(JSON.stringify(figures));
