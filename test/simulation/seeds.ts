// `npm run simulate -- [COUNT [FIRST]]`: runs seeds, and prints each that fails.
import { runChaos } from "./chaos.ts";

const [count = 1000, first = 1] = process.argv.slice(2).map(Number);
const totals = { passed: 0, failed: 0, matches: 0, seats: 0 };
for (let seed = first; seed < first + count; seed++) {
  try {
    const { matches, seats } = await runChaos(seed);
    totals.passed++;
    totals.matches += matches;
    totals.seats += seats;
  } catch (error) {
    totals.failed++;
    console.error(error.message.startsWith("seed") ? error.message : `seed ${seed}: ${error.stack}`);
  }
}
console.log(totals);
process.exitCode = totals.failed > 0 ? 1 : 0;
