/** Resolves when the process is asked to end, which then is the caller's business. */
export function terminationSignal(): Promise<void> {
  return new Promise((resolve) => process.on("SIGTERM", () => resolve()).on("SIGINT", () => resolve()));
}
