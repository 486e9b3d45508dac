// A log is a file that its process appends to, plus the part that was last moved out of it.
import { closeSync, fstatSync, openSync, readSync, rmSync, statSync, truncateSync } from "node:fs";
import { ifPresent, writePrivate } from "../private-files.ts";

/** A log that has grown past this is moved aside. */
export const LOG_BYTES_MAX = 2 * 1024 * 1024;
/** Of a log that grew faster than it was checked, only this much is kept. */
const OLDER_BYTES_MAX = 2 * LOG_BYTES_MAX;
export const LOG_CHECK_INTERVAL_MS = 500;

const olderPath = (path: string) => `${path}.older`;
const NOTHING = Buffer.alloc(0);

/** From `offset` to the end, or the last `bytesMax` of that. */
function readFrom(path: string, offset: number, bytesMax: number): { bytes: Buffer; end: number } {
  const file = ifPresent(() => openSync(path, "r"));
  if (file === undefined) return { bytes: NOTHING, end: 0 };
  try {
    const { size } = fstatSync(file);
    const start = Math.max(Math.min(offset, size), size - bytesMax);
    const buffer = Buffer.allocUnsafe(size - start);
    const length = readSync(file, buffer, 0, buffer.length, start);
    return { bytes: buffer.subarray(0, length), end: start + length };
  } finally {
    closeSync(file);
  }
}

/** The writer keeps its descriptor, so the file is copied and emptied. What it writes in between is lost. */
export function boundLog(path: string): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= LOG_BYTES_MAX) return;
  const { bytes } = readFrom(path, 0, OLDER_BYTES_MAX);
  // Emptied first, since on a full disk that is what makes room for the copy.
  truncateSync(path);
  writePrivate(olderPath(path), bytes);
}

export function removeLog(path: string): void {
  for (const file of [path, olderPath(path)]) rmSync(file, { force: true });
}

export function logEnding(path: string, bytesMax: number): string {
  return readFrom(path, 0, bytesMax).bytes.toString().trim();
}

/** Reads a log piece by piece, across the times that it is moved aside. */
export class LogCursor {
  #offset = 0;
  #olderChangedAt: number | undefined;
  #hasWaited = false;

  constructor(private readonly path: string) {}

  /** What was written since the last call. */
  next(): Buffer {
    const changedAt = statSync(olderPath(this.path), { throwIfNoEntry: false })?.ctimeMs;
    let older: Buffer = NOTHING;
    if (changedAt !== this.#olderChangedAt) {
      older = readFrom(olderPath(this.path), this.#offset, OLDER_BYTES_MAX).bytes;
      this.#olderChangedAt = changedAt;
      this.#offset = 0;
    }
    const { bytes, end } = readFrom(this.path, this.#offset, OLDER_BYTES_MAX);
    // A shorter file was just emptied: its copy is about to appear, unless the process emptied it itself.
    const mustWait = end < this.#offset && !this.#hasWaited;
    if (!mustWait) this.#offset = end < this.#offset ? 0 : end;
    this.#hasWaited = mustWait;
    return Buffer.concat([older, bytes]);
  }
}

export function lastLines(bytes: Buffer, count: number): Buffer {
  let start = bytes.length;
  for (let taken = 0; taken < count && start > 0; taken++) {
    start = start > 1 ? bytes.lastIndexOf("\n", start - 2) + 1 : 0;
  }
  return bytes.subarray(start);
}
