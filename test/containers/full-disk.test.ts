// Here, because `isolated` lets it mount a small disk.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fromFleet } from "../support/allocator-clients.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { tell } from "../support/player.ts";
import { output } from "../support/run.ts";

test("on a full disk, allocation is refused and matches go on; with room again, nothing is lost", async () => {
  const machine = new Machine([], {});
  await output(["mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs", machine.folder]);
  onTestFinished(async () => {
    await machine.cli("down", "--force");
    await output(["umount", "--lazy", machine.folder]);
  }, 60_000);
  await machine.up();
  await machine.fleet("real", 1, gameSpec());
  await machine.fleet("tiny", 10, gameSpec({ command: TINY_GAME }));
  const match = await machine.grpc(fromFleet("real"));

  const ballast = join(machine.folder, "ballast");
  expect(() => writeFileSync(ballast, Buffer.alloc(16 << 20))).toThrow(/ENOSPC/);
  const large = () => machine.grpc(fromFleet("tiny", { note: "x".repeat(200_000) }));
  const outcomes = await Promise.allSettled(Array.from({ length: 8 }, large));
  const refusals = outcomes.flatMap(({ reason }) => reason?.message ?? []);
  expect(refusals).toContainEqual(expect.stringMatching(/UNAVAILABLE.*(space|Input\/output)/i));
  await tell(match, "log", "with nowhere to write this");

  rmSync(ballast);
  const acknowledged = [...outcomes.flatMap(({ value }) => value ?? []), await large()];
  await machine.stop();
  await machine.up();
  const stored = await machine.servers("tiny", "Allocated");
  expect(new Set(stored.map(({ metadata }) => metadata.name))).toEqual(
    new Set(acknowledged.map(({ gameServerName }) => gameServerName)),
  );
  expect(await tell(match, "report")).toMatchObject({
    watchErrors: 0,
    states: ["Scheduled", "Ready", "Allocated"],
  });
});
