import { Code, RpcError } from "../rpc/status.ts";

export const WATCHERS_MAX = 100;
/** A reader that falls further behind loses the oldest versions, and never the latest. */
export const BACKLOG_MAX = 64;

/** Hands each published value to every reader, each at its own pace. */
export class Watchers<T> {
  readonly #readers = new Set<(value: T) => void>();
  #latest: T | undefined;

  publish(value: T): void {
    this.#latest = value;
    for (const deliver of this.#readers) deliver(value);
  }

  /** The latest value and then each new one, until `signal` aborts. */
  async *read(signal: AbortSignal): AsyncGenerator<T> {
    if (this.#readers.size >= WATCHERS_MAX) {
      throw new RpcError(Code.ResourceExhausted, `${WATCHERS_MAX} watches are already open`);
    }
    const backlog = this.#latest ? [this.#latest] : [];
    let wake = () => {};
    const deliver = (value: T) => {
      if (backlog.push(value as NonNullable<T>) > BACKLOG_MAX) backlog.shift();
      wake();
    };
    this.#readers.add(deliver);
    signal.addEventListener("abort", () => wake(), { once: true });
    try {
      while (!signal.aborted) {
        const next = backlog.shift();
        if (next) yield next;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    } finally {
      this.#readers.delete(deliver);
    }
  }
}
