/** What a handler knows of its caller. */
export interface Call {
  /** Aborts when the caller leaves or its deadline passes. It is made on first use, and is not cheap. */
  readonly signal: AbortSignal;
  /** The same fact as `signal.aborted`, at no cost. */
  readonly isCancelled: boolean;
}

export class CancellableCall implements Call {
  isCancelled = false;
  #controller: AbortController | undefined;

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.isCancelled) this.#controller.abort();
    return this.#controller.signal;
  }

  cancel(): void {
    this.isCancelled = true;
    this.#controller?.abort();
  }
}
