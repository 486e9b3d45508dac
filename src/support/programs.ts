import { createRequire } from "node:module";

/** The path of the bundle built from `NAME.main.ts`, for starting it as a process or a worker. */
export function programPath(name: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${name}.js`);
}
