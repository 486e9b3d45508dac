// `cluster nodes [COUNT] [PODS_EACH]`: simulated nodes and their games, until interrupted.
import { once } from "node:events";
import { connect } from "./connect.ts";
import { simulateGames } from "./simulator/games.ts";
import { removeNode, simulatedNode, startNode } from "./simulator/nodes.ts";

const [count = 20, podsEach = 110] = process.argv.slice(2).map(Number);
if (![count, podsEach].every((number) => Number.isInteger(number) && number > 0)) {
  console.error("usage: cluster nodes [COUNT] [PODS_EACH]");
  process.exit(2);
}

const stopping = new AbortController();
const stopped = once(stopping.signal, "abort");
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());

const source = await connect(stopping.signal);
const nodes = Array.from({ length: count }, (_, index) => simulatedNode(index, podsEach));
await Promise.all([simulateGames(source), ...nodes.map((node) => startNode(source, node))]);
console.log(`${count} simulated nodes are ready`);

await stopped;
await Promise.all(nodes.map((node) => removeNode(source, node)));
