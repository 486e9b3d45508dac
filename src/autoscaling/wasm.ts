import { createHash } from "node:crypto";
import type { WasmPolicy } from "../resources/autoscaler.ts";
import type { Evaluate, Surroundings } from "./decision.ts";
import { callEndpoint } from "./endpoint.ts";
import { readReview, reviewRequest } from "./review.ts";
import { MODULE_BYTES_MAX } from "./wasm/limits.ts";
import { Sandbox } from "./wasm/sandbox.ts";

/** One instance lives from call to call. After a crash or a broken limit, the module is fetched afresh. */
export function wasmPolicy(policy: WasmPolicy, surroundings: Surroundings): Evaluate {
  let sandbox: Sandbox | undefined;
  return async (load) => {
    if (!sandbox?.isRunning) {
      const module = await fetchModule(policy, surroundings);
      sandbox = await Sandbox.start({ module, config: policy.config ?? {} }, surroundings);
    }
    const reply = await sandbox.call(policy.function || "scale", reviewRequest(load, surroundings.gates));
    return readReview(reply, "the module");
  };
}

async function fetchModule({ from, hash }: WasmPolicy, surroundings: Surroundings): Promise<Buffer> {
  const module = await callEndpoint(from.url, { replyBytesMax: MODULE_BYTES_MAX }, surroundings);
  if (hash && createHash("sha256").update(module).digest("hex") !== hash.toLowerCase()) {
    throw new Error(`the module's SHA-256 is not ${hash}`);
  }
  return module;
}
