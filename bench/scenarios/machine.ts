import { execFileSync } from "node:child_process";
import { EXAMPLE_GAME, fleet, gameSpec, removeFleet, startFleet } from "../../lab/fleets.ts";
import { hostLock } from "../../src/local/host/orders.ts";
import { lockHolder } from "../../src/local/process-lock.ts";
import { pidOf } from "../../src/local/process-table.ts";
import { programPath } from "../../src/support/programs.ts";
import { drive, figure, median, medianMs, perSecond, times } from "../measure.ts";
import { privateBytes } from "../processes.ts";
import type { Scenario } from "../target.ts";
import { bundled, type Machine, startAllocating } from "../targets/machine.ts";
import { burstCount, loneCount } from "./allocation.ts";
import { FROM_POOL } from "./pool.ts";

const CLI_STARTS = 21;
/** Calls Ready and then holds its connection, as a game does. */
const SMALL_GAME =
  'exec 3<>/dev/tcp/127.0.0.1/$AGONES_SDK_HTTP_PORT; printf "POST /ready HTTP/1.1\\r\\nhost: localhost\\r\\n\\r\\n" >&3; exec sleep 900';

export const bareServer: Scenario<Machine> = async ({ folder }, size) => {
  const { child, fronts } = await startAllocating([bundled("bare-server"), folder.root], folder.root);
  const call = fronts.grpc(FROM_POOL);
  const one = await drive(
    times(loneCount(size), () => call),
    1,
  );
  const many = await drive(
    times(burstCount(size), () => call),
    size.clients,
  );
  fronts.close();
  child.kill();
  return [
    figure("Bare server: lone request, median", median(one.latenciesMs), "ms"),
    figure("Bare server: rate", perSecond(many.results.length, many.elapsedMs), "/s"),
  ];
};

/** What the control plane and the host grow by when a fleet of `servers` is doubled. */
export const memoryPerServer: Scenario<Machine> = async (machine, { servers }) => {
  const spec = gameSpec(
    { containers: [{ ...EXAMPLE_GAME, command: ["bash", "-c", SMALL_GAME] }] },
    { health: { disabled: true } },
  );
  const bytesWith = async (name: string) => {
    await startFleet(machine.source, fleet(name, servers, spec));
    await machine.settle();
    return (
      privateBytes(machine.child.pid ?? 0) + privateBytes(pidOf(lockHolder(hostLock(machine.folder)) ?? ""))
    );
  };
  const [half, all] = [await bytesWith("first"), await bytesWith("second")];
  await Promise.all(["first", "second"].map((name) => removeFleet(machine.source, name)));
  return [
    figure("Memory of the control plane and the host", all / 1e6, "MB"),
    figure("The same, for each further server", (all - half) / 1000 / servers, "kB"),
  ];
};

export const cliStart: Scenario<Machine> = async ({ folder }) => {
  const timed = (...args: string[]) =>
    medianMs(CLI_STARTS, async () => execFileSync(process.execPath, args, { stdio: "ignore" }));
  const cli = programPath("regatta");
  return [
    figure("Bare node", await timed("-e", ""), "ms"),
    figure("regatta --help", await timed(cli, "--help"), "ms"),
    figure("regatta get fleets", await timed(cli, "get", "fleets", "--data-dir", folder.root), "ms"),
  ];
};
