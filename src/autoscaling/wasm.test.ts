import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import loadWabt from "wabt";
import { fleetWith, running, serve } from "../../test/support/policies.ts";
import type { WasmPolicy } from "../resources/autoscaler.ts";
import { CALL_TIMEOUT_MS } from "./wasm/limits.ts";

const wabt = await loadWabt();
const assemble = (source: string) => wabt.parseWat("plugin.wat", source).toBinary({}).buffer;
const PLUGIN = assemble(readFileSync("test/support/autoscaler-plugin.wat", "utf8"));

async function plugin(options: Omit<WasmPolicy, "from">, module: Uint8Array = PLUGIN) {
  let fetches = 0;
  const url = await serve((_, reply) => reply.end(++fetches && module));
  return {
    ...running({ type: "Wasm", wasm: { from: { url: { url } }, ...options } }),
    fetches: () => fetches,
  };
}

test("a plug-in reads the request and its config, and its return value does not matter", async () => {
  const hash = createHash("sha256").update(PLUGIN).digest("hex").toUpperCase();
  const { ask, fetches } = await plugin({ config: { buffer: "3" }, hash });
  expect(await ask({ fleet: fleetWith({ allocatedReplicas: 2 }) })).toMatchObject({ replicas: 5 });
  expect(await ask({ fleet: fleetWith({ allocatedReplicas: 6 }) })).toMatchObject({ replicas: 9 });
  expect(fetches()).toBe(1);
});

test.each([
  ["variables last from call to call", "count", [1, 2, 3]],
  ["_initialize runs once", "initialisations", [1, 1]],
  ["memory grows up to its limit and no further", "grow", [1]],
])("%s", async (_, name, sizes) => {
  const { ask } = await plugin({ function: name });
  for (const replicas of sizes) expect(await ask()).toMatchObject({ replicas });
});

test("WASI prints to the log and offers no files", async () => {
  const { ask, logged } = await plugin({ function: "wasi" });
  const badDescriptor = 8;
  expect(await ask()).toMatchObject({ replicas: badDescriptor });
  expect(logged).toEqual([{ printed: "buffer" }]);
});

test.each([
  ["absent", 'exports no function "absent"'],
  ["silent", "did not answer with JSON"],
  ["complain", "the module reported: buffer"],
  ["fetch", "HTTP requests are not allowed"],
  ["hoard", "more than 16 MiB of host memory"],
])("calling %s fails", async (name, message) => {
  await expect((await plugin({ function: name })).ask()).rejects.toThrow(message);
});

test("after a trap, the module is loaded afresh", async () => {
  const { ask, fetches } = await plugin({ function: "trap" });
  await expect(ask()).rejects.toThrow("crashed: unreachable");
  await expect(ask()).rejects.toThrow("crashed: unreachable");
  expect(fetches()).toBe(2);
});

test("a module with another hash, or none at all, is refused", async () => {
  await expect((await plugin({ hash: "0".repeat(64) })).ask()).rejects.toThrow("SHA-256 is not 000");
  await expect((await plugin({}, Buffer.from("<html>"))).ask()).rejects.toThrow("could not be loaded");
});

test("a module that takes its memory as tables is stopped too", async () => {
  const tables = "(table 9000000 funcref)".repeat(12);
  const { ask } = await plugin({}, assemble(`(module ${tables} (func (export "scale")))`));
  await expect(ask()).rejects.toThrow("used more than 384 MiB");
});

test("a module that spins is stopped, while this thread and other modules go on", async () => {
  const spinning = await plugin({ function: "spin" });
  const delays: number[] = [];
  const after = spinning.clock.after.bind(spinning.clock);
  spinning.clock.after = (delayMs, action) => (delays.push(delayMs), after(delayMs, action));
  const failed = expect(spinning.ask()).rejects.toThrow("ran for more than 5 s");
  await expect.poll(() => delays).toContain(CALL_TIMEOUT_MS);

  expect(await (await plugin({ function: "count" })).ask()).toMatchObject({ replicas: 1 });
  await spinning.clock.pass(CALL_TIMEOUT_MS);
  await failed;
});

test("each entry of a chain has its own module", async () => {
  const entry = async (module) => ({
    type: "Wasm",
    wasm: { from: { url: { url: await serve((_, reply) => reply.end(module)) } }, function: "count" },
  });
  const { ask } = running({ type: "Chain", chain: [await entry(assemble("(module)")), await entry(PLUGIN)] });
  expect(await ask()).toMatchObject({ replicas: 1, entry: { id: "1" } });
});
