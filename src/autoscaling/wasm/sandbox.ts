import { type ChildProcess, fork } from "node:child_process";
import { programPath } from "../../support/programs.ts";
import type { Surroundings } from "../decision.ts";
import { CALL_TIMEOUT_MS, LOAD_TIMEOUT_MS, MODULE_MEMORY_BYTES_MAX, SANDBOXES_MAX } from "./limits.ts";
import type { Plugin, Reply, Request } from "./messages.ts";

const PAGE_BYTES = 65_536;

/** The limit protects the machine, so it is one for the whole process. */
const running = new Set<Sandbox>();

/**
 * A module in a process of its own. A thread would not do: Node's limits on workers leave out Wasm memory,
 * and V8 ends the whole process when one of them runs out.
 */
export class Sandbox {
  readonly #child: ChildProcess;
  #onReply: ((reply: Reply) => void) | undefined;
  readonly #onAbort = () => this.#end("was stopped");

  static async start(plugin: Plugin, surroundings: Surroundings): Promise<Sandbox> {
    surroundings.signal.throwIfAborted();
    if (running.size >= SANDBOXES_MAX)
      throw new Error(`${SANDBOXES_MAX} Wasm modules are running, which is the limit`);
    const sandbox = new Sandbox(surroundings);
    await sandbox.#ask({ kind: "load", ...plugin }, LOAD_TIMEOUT_MS);
    return sandbox;
  }

  private constructor(private readonly surroundings: Surroundings) {
    this.#child = fork(programPath("wasm-guard"), {
      execArgv: [`--wasm-max-mem-pages=${MODULE_MEMORY_BYTES_MAX / PAGE_BYTES}`],
      env: {},
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    })
      .on("message", (reply: Reply) => this.#receive(reply))
      .on("error", (error) => this.#end(`could not be run: ${error.message}`))
      .on("close", (code, signal) => this.#end(`lost its process (${signal ?? `exit code ${code}`})`));
    running.add(this);
    surroundings.signal.addEventListener("abort", this.#onAbort);
  }

  get isRunning(): boolean {
    return running.has(this);
  }

  /** One call at a time. */
  call(name: string, input: string): Promise<string> {
    return this.#ask({ kind: "call", name, input }, CALL_TIMEOUT_MS);
  }

  async #ask(request: Request, timeoutMs: number): Promise<string> {
    const { clock, log } = this.surroundings;
    const cancelTimeout = clock.after(timeoutMs, () => this.#end(`ran for more than ${timeoutMs / 1000} s`));
    const { outcome, text, printed } = await new Promise<Reply>((resolve) => {
      this.#onReply = resolve;
      this.#child.send(request);
    }).finally(cancelTimeout);
    if (printed) log.info("a Wasm autoscaler printed", { printed });
    if (outcome !== "done") throw new Error(`the module ${text}`);
    return text;
  }

  #end(why: string): void {
    this.#receive({ outcome: "crashed", text: why });
  }

  #receive(reply: Reply): void {
    if (reply.outcome === "crashed" && running.delete(this)) {
      this.surroundings.signal.removeEventListener("abort", this.#onAbort);
      this.#child.kill("SIGKILL");
    }
    this.#onReply?.(reply);
  }
}
