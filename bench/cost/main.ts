// `npm run bench:cost -- [FIRST_SEED [COUNT [PLOT_FILE]]]`. docs/cost.md gives the model's assumptions.
import { writeFileSync } from "node:fs";
import { seeded } from "../seeded.ts";
import { arrivalsOf, DAY_S, drawShape } from "./demand.ts";
import { plot } from "./plot.ts";
import { type Outcome, type Policy, Simulation, WARM_UP_S } from "./simulation.ts";

/** Seeds below 100 were used for tuning. */
const [first = "1001", count = "8", plotFile = "docs/images/cost.svg"] = process.argv.slice(2);
const END_S = WARM_UP_S + 2 * DAY_S;
const POLICIES: Record<string, Policy> = {
  "Agones' rules": { isPrompt: false, compacts: false },
  "Regatta, no compaction": { isPrompt: true, compacts: false },
  Regatta: { isPrompt: true, compacts: true },
};

const runs = Array.from({ length: Number(count) }, (_, i) => {
  const seed = Number(first) + i;
  const random = seeded(seed);
  const shape = drawShape(seed, random);
  const arrivals = arrivalsOf(shape, END_S / DAY_S, random);
  const outcomes = Object.values(POLICIES).map((policy) =>
    new Simulation(shape, policy, seeded(seed)).run(arrivals, END_S),
  );
  const excess = outcomes.map(({ nodeHours, boundHours }) => (nodeHours - boundHours).toFixed(0)).join(", ");
  console.error(
    `${shape.name}: ${shape.fleets.length} fleets, ${arrivals.length} matches; node-hours above the bound: ${excess}`,
  );
  return outcomes;
});

const total = (policy: number, of: (outcome: Outcome) => number) =>
  runs.reduce((sum, outcomes) => sum + of(outcomes[policy] as Outcome), 0);
const excessOf = (policy: number) => total(policy, ({ nodeHours, boundHours }) => nodeHours - boundHours);
const whole = (value: number) => Math.round(value).toLocaleString("en");
console.log(
  "| Policy | Node-hours | Above the lower bound | Share of Agones' | Failed allocations | Servers moved |\n|---|--:|--:|--:|--:|--:|",
);
for (const [i, name] of Object.keys(POLICIES).entries()) {
  const cells = [total(i, ({ nodeHours }) => nodeHours), excessOf(i)].map(whole);
  const counts = [total(i, ({ failures }) => failures), total(i, ({ moves }) => moves)].map(whole);
  console.log(`| ${[name, ...cells, (excessOf(i) / excessOf(0)).toFixed(2), ...counts].join(" | ")} |`);
}

const [agones, , regatta] = runs[0] ?? [];
const series = [
  { name: "Agones' rules", colour: "#d9770b", values: agones?.samples.map(({ nodes }) => nodes) ?? [] },
  { name: "Regatta", colour: "#1c5fd4", values: regatta?.samples.map(({ nodes }) => nodes) ?? [] },
  { name: "Perfect packing", colour: "#7b8794", values: regatta?.samples.map(({ bound }) => bound) ?? [] },
];
writeFileSync(plotFile, plot(`Nodes over two simulated days (seed ${first})`, series, 48));
