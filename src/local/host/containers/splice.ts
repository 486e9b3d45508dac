import type { Socket } from "node:net";
import { pipeline } from "node:stream";

/** Joins two connections. When one breaks, so does the other. */
export function splice(a: Socket, b: Socket): void {
  pipeline(a, b, a, () => {});
}
