/** What a handler knows of its caller. */
export interface Call {
  /** Aborts when the caller leaves or its deadline passes. It is made on first use, and is not cheap. */
  readonly signal: AbortSignal;
  /** The same fact as `signal.aborted`, at no cost. */
  readonly isCancelled: boolean;
  /** As cheap as that, for a listener that may stay for the rest of the call. */
  onCancel(listener: () => void): void;
}

export class CancellableCall implements Call {
  isCancelled = false;
  #controller: AbortController | undefined;
  #listeners: (() => void)[] | undefined;

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.isCancelled) this.#controller.abort();
    return this.#controller.signal;
  }

  onCancel(listener: () => void): void {
    if (this.isCancelled) queueMicrotask(listener);
    else (this.#listeners ??= []).push(listener);
  }

  cancel(): void {
    this.isCancelled = true;
    for (const listener of this.#listeners?.splice(0) ?? []) listener();
    this.#controller?.abort();
  }
}
