/** Reads a path such as `status.ports[0].port`, giving `undefined` wherever it leads nowhere. */
export function fieldReader(path: string): (object: unknown) => unknown {
  const steps = path.match(/[^.[\]]+/g) ?? [];
  return (object) =>
    steps.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], object);
}
