// A sandbox's worker thread: it holds the module's one instance and answers requests for it.
import { parentPort } from "node:worker_threads";
import { messageOf } from "../../support/log.ts";
import { ExtismHost } from "./extism.ts";
import { PRINTED_LENGTH_MAX } from "./limits.ts";
import type { Plugin, Reply, Request } from "./messages.ts";
import { wasiImports } from "./wasi.ts";

type Call = (name: string, input: string) => Reply;

let printed = "";
let call: Call | undefined;

function print(text: string): void {
  printed = (printed + text).slice(-PRINTED_LENGTH_MAX);
}

function load({ module, config }: Plugin): Call {
  const host = new ExtismHost(config, print);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module), {
    "extism:host/env": host.imports,
    wasi_snapshot_preview1: wasiImports((): ArrayBuffer => memoryOf(exports), print),
  });
  if (typeof exports._initialize === "function") exports._initialize();

  return (name, input) => {
    const entry = exports[name];
    if (typeof entry !== "function") return { outcome: "failed", text: `exports no function "${name}"` };
    const { output, error } = host.exchange(input, () => entry());
    return error === undefined
      ? { outcome: "done", text: output }
      : { outcome: "failed", text: `reported: ${error}` };
  };
}

function memoryOf({ memory }: Record<string, unknown>): ArrayBuffer {
  if (!(memory instanceof WebAssembly.Memory)) throw new Error('WASI needs an exported "memory"');
  return memory.buffer;
}

function answer(request: Request): Reply {
  try {
    if (request.kind === "call")
      return call?.(request.name, request.input) ?? { outcome: "crashed", text: "is not loaded" };
    call = load(request);
    return { outcome: "done", text: "" };
  } catch (error) {
    return { outcome: "crashed", text: `${call ? "crashed" : "could not be loaded"}: ${messageOf(error)}` };
  }
}

parentPort?.on("message", (request: Request) => {
  printed = "";
  parentPort?.postMessage({ ...answer(request), printed } satisfies Reply);
});
