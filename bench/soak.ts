// `npm run soak -- [MINUTES]`: plays matches without a pause on one machine, and prints what Regatta holds.
// With KUBECONFIG naming a lab cluster, and from inside it, it does the same there.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fleet, gameSpec, simulatedSpec, startFleet } from "../lab/fleets.ts";
import { hostLock } from "../src/local/host/orders.ts";
import { lockHolder } from "../src/local/process-lock.ts";
import { pidOf } from "../src/local/process-table.ts";
import { GameServers } from "../src/resources/kinds.ts";
import { inFleet, openFronts, request } from "./fronts.ts";
import { drive, percentile, times } from "./measure.ts";
import { pidsWithVariable, privateBytes } from "./processes.ts";
import { openCluster } from "./targets/cluster.ts";
import { Machine, openWithProcesses } from "./targets/machine.ts";

const SERVERS = 6;
/** Often enough for keys and Events to reach their bounds in about a quarter of an hour. */
const MATCH_GAP_MS = 100;
const MATCHES_PER_SERVER = 30;
const FLOOD_CONNECTIONS = 20;
const FLOOD_REQUESTS = 40_000;
const REPORTS = 10;

const minutes = Number(process.argv[2] ?? 30);
const target = process.env.LAB_INSIDE
  ? await openCluster({ servers: SERVERS, clients: 1, minutes })
  : await openWithProcesses();
const { store } = target.source;
await startFleet(
  target.source,
  fleet("soak", SERVERS, target instanceof Machine ? gameSpec() : simulatedSpec()),
);

function holdings(): string {
  const isRole = (pid: number) =>
    /roles\.js.(controller|allocator)/.test(readFileSync(`/proc/${pid}/cmdline`, "utf8"));
  const pids =
    target instanceof Machine
      ? [target.child.pid ?? 0, pidOf(lockHolder(hostLock(target.folder)) ?? "")]
      : pidsWithVariable("KUBERNETES_SERVICE_PORT=443").filter(isRole);
  const each = pids.map(
    (pid) => `${(privateBytes(pid) / 1e6).toFixed(1)} MB, ${readdirSync(`/proc/${pid}/fd`).length} files`,
  );
  return [
    ...each,
    ...(target instanceof Machine ? [`disk ${(bytesIn(target.folder.root) / 1e6).toFixed(1)} MB`] : []),
  ].join(" | ");
}

function bytesIn(root: string): number {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" });
  return paths.reduce(
    (sum, path) => sum + (statSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

let [matches, refusals] = [0, 0];
for (let report = 1; report <= REPORTS; report++) {
  for (const end = Date.now() + (minutes * 60_000) / REPORTS; Date.now() < end;) {
    const annotations = {
      "regatta/idempotency-key": `${process.pid}-${matches + refusals}`,
      "regatta/wait": "20s",
    };
    const answer = (await target.allocate(request([inFleet("soak")], { metadata: { annotations } }))())();
    await pause(MATCH_GAP_MS);
    if (answer) matches++;
    else refusals++;
    // Most matches end with their server being used again, and some with its end.
    const state = matches % MATCHES_PER_SERVER ? "Ready" : "Shutdown";
    if (answer)
      await store.patch(
        GameServers,
        { namespace: "default", name: answer.gameServerName },
        { status: { state } },
      );
  }
  console.log(`${(report * minutes) / REPORTS} min, ${matches} matches, ${refusals} refused: ${holdings()}`);
}

// More waiting requests than there is room for, all at once.
const flood = request([inFleet("absent")], { metadata: { annotations: { "regatta/wait": "60s" } } });
const connections = await Promise.all(times(FLOOD_CONNECTIONS, () => openFronts(target.fronts.endpoint)));
const calls = connections.flatMap(({ grpc }) => times(FLOOD_REQUESTS / FLOOD_CONNECTIONS, () => grpc(flood)));
const flooded = drive(calls, FLOOD_REQUESTS);
await pause(45_000);
const peak = holdings();
const shedMs = (await flooded).latenciesMs.filter((ms) => ms < 60_000);
console.log(
  `flood: ${shedMs.length} of ${FLOOD_REQUESTS} shed, the last after ${percentile(shedMs, 100).toFixed()} ms: ${peak}`,
);
connections.forEach(({ close }) => close());
await target.close();
