// WASI preview 1 for a module with no files, sockets, arguments or environment: clocks, randomness and
// printing. node:wasi is not used, since its documentation warns against running untrusted code with it.
import { randomFillSync } from "node:crypto";
import { PRINTED_LENGTH_MAX } from "./limits.ts";

const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const REALTIME_CLOCK = 0;
const CHARACTER_DEVICE = 2;
const STDERR = 2;
const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;
const FDSTAT_BYTES = 24;

/** `memory` is asked for at each use, since growing a memory replaces its buffer. */
export function wasiImports(memory: () => ArrayBuffer, print: (text: string) => void): object {
  const at = (pointer: number, length?: number) => Buffer.from(memory(), pointer, length);
  const succeeding =
    <A extends unknown[]>(action: (...args: A) => void) =>
    (...args: A) => {
      action(...args);
      return SUCCESS;
    };
  /** Only the three standard streams exist. */
  const onStream =
    <A extends unknown[]>(action: (...args: A) => void) =>
    (descriptor: number, ...args: A) =>
      descriptor >= 0 && descriptor <= STDERR ? succeeding(action)(...args) : BAD_DESCRIPTOR;
  const noStrings = succeeding((count: number, bytes: number) => {
    at(count).writeUInt32LE(0);
    at(bytes).writeUInt32LE(0);
  });

  const provided = {
    args_sizes_get: noStrings,
    environ_sizes_get: noStrings,
    args_get: () => SUCCESS,
    environ_get: () => SUCCESS,
    sched_yield: () => SUCCESS,
    random_get: succeeding((pointer: number, length: number) => randomFillSync(at(pointer, length))),
    clock_res_get: succeeding((_clock: number, result: number) => at(result).writeBigUInt64LE(1_000_000n)),
    clock_time_get: succeeding((clock: number, _precision: bigint, result: number) => {
      at(result).writeBigUInt64LE(
        clock === REALTIME_CLOCK ? BigInt(Date.now()) * 1_000_000n : process.hrtime.bigint(),
      );
    }),
    fd_fdstat_get: onStream((result: number) =>
      at(result, FDSTAT_BYTES).fill(0).writeUInt8(CHARACTER_DEVICE),
    ),
    fd_fdstat_set_flags: onStream(() => {}),
    fd_read: onStream((_vectors: number, _count: number, read: number) => at(read).writeUInt32LE(0)),
    fd_write: onStream((vectors: number, count: number, written: number) => {
      let total = 0;
      for (let i = 0; i < count; i++) {
        const vector = at(vectors + 8 * i);
        const bytes = at(vector.readUInt32LE(0), vector.readUInt32LE(4));
        print(bytes.subarray(-PRINTED_LENGTH_MAX).toString());
        total += bytes.length;
      }
      at(written).writeUInt32LE(total);
    }),
    // Every wait is over at once: each event repeats its subscription's user data and type.
    poll_oneoff: succeeding((subscriptions: number, events: number, count: number, stored: number) => {
      for (let i = 0; i < count; i++) {
        const subscription = at(subscriptions + SUBSCRIPTION_BYTES * i);
        const event = at(events + EVENT_BYTES * i, EVENT_BYTES).fill(0);
        subscription.copy(event, 0, 0, 8);
        event.writeUInt8(subscription.readUInt8(8), 10);
      }
      at(stored).writeUInt32LE(count);
    }),
    proc_exit: (code: number) => {
      throw new Error(`it exited with code ${code}`);
    },
  };
  // The rest of WASI works on files and sockets, and there is no descriptor for any.
  return new Proxy(provided, { get: (target, name) => Reflect.get(target, name) ?? (() => BAD_DESCRIPTOR) });
}
