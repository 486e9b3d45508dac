// The host's side of the Extism ABI. Offsets and lengths are i64, and offset 0 means "nothing".
import { own } from "../../support/json.ts";
import { HOST_MEMORY_BYTES_MAX, MIB, VARIABLES_BYTES_MAX } from "./limits.ts";

const FIRST_OFFSET = 8;
/** Counted for each block and variable, so that tiny ones cannot be had without limit. */
const OVERHEAD_BYTES = 16;
const LOG_LEVEL_INFO = 2;
const TEXT_BYTES_MAX = MIB;

interface Span {
  offset: bigint;
  length: bigint;
}

const NOTHING: Span = { offset: 0n, length: 0n };

/** Hands out blocks one after another, and takes them all back at once before the next call. */
class Arena {
  readonly bytes = Buffer.alloc(HOST_MEMORY_BYTES_MAX);
  readonly #lengths = new Map<bigint, bigint>();
  #end = FIRST_OFFSET;

  allocate(length: bigint): bigint {
    if (length === 0n) return 0n;
    const end = this.#end + Number(length) + OVERHEAD_BYTES;
    if (length < 0n || end > this.bytes.length) {
      throw new Error(`it asked for more than ${HOST_MEMORY_BYTES_MAX / MIB} MiB of host memory`);
    }
    const offset = BigInt(this.#end);
    this.#lengths.set(offset, length);
    this.#end = end;
    return offset;
  }

  free(offset: bigint): void {
    this.#lengths.delete(offset);
  }

  reset(): void {
    this.bytes.fill(0, 0, this.#end);
    this.#lengths.clear();
    this.#end = FIRST_OFFSET;
  }

  block(offset: bigint): Span {
    return { offset, length: this.#lengths.get(offset) ?? 0n };
  }

  read({ offset, length }: Span): Buffer {
    return this.bytes.subarray(Number(offset), Number(offset + length));
  }

  text(span: Span): string {
    if (span.length > TEXT_BYTES_MAX)
      throw new Error(`it passed a text of more than ${TEXT_BYTES_MAX / MIB} MiB`);
    return this.read(span).toString();
  }

  write(value: string | Buffer | undefined = ""): bigint {
    const bytes = Buffer.from(value);
    const offset = this.allocate(BigInt(bytes.length));
    bytes.copy(this.bytes, Number(offset));
    return offset;
  }
}

export class ExtismHost {
  readonly #arena = new Arena();
  readonly #variables = new Map<string, Buffer>();
  #variablesBytes = 0;
  #input = NOTHING;
  #output = NOTHING;
  #error = NOTHING;

  constructor(
    private readonly config: Record<string, string>,
    private readonly print: (text: string) => void,
  ) {}

  /** Offers `input` to the module, runs `call`, and collects what the module left. */
  exchange(input: string, call: () => void): { output: string; error?: string } {
    const arena = this.#arena;
    this.#reset();
    this.#input = arena.block(arena.write(input));
    call();
    return {
      output: arena.text(this.#output),
      error: this.#error.offset ? arena.text(this.#error) : undefined,
    };
  }

  /** The functions of `extism:host/env`. */
  get imports(): object {
    const arena = this.#arena;
    const textAt = (offset: bigint) => arena.text(arena.block(offset));
    const length = (offset: bigint) => arena.block(offset).length;
    const loadU8 = (offset: bigint) => arena.bytes.readUInt8(Number(offset));
    const loadU64 = (offset: bigint) => arena.bytes.readBigInt64LE(Number(offset));
    const log = (offset: bigint) => this.print(`${textAt(offset)}\n`);
    return {
      alloc: (bytes: bigint) => arena.allocate(bytes),
      free: (offset: bigint) => arena.free(offset),
      length,
      length_unsafe: length,
      load_u8: loadU8,
      load_u64: loadU64,
      store_u8: (offset: bigint, value: number) => arena.bytes.writeUInt8(value & 0xff, Number(offset)),
      store_u64: (offset: bigint, value: bigint) => arena.bytes.writeBigInt64LE(value, Number(offset)),
      memory_bytes: () => BigInt(arena.bytes.length),
      reset: () => this.#reset(),

      input_length: () => this.#input.length,
      input_offset: () => this.#input.offset,
      input_load_u8: (at: bigint) => loadU8(this.#input.offset + at),
      input_load_u64: (at: bigint) => loadU64(this.#input.offset + at),
      input_set: (offset: bigint, bytes: bigint) => (this.#input = { offset, length: bytes }),
      output_set: (offset: bigint, bytes: bigint) => (this.#output = { offset, length: bytes }),
      output_length: () => this.#output.length,
      output_offset: () => this.#output.offset,
      error_set: (offset: bigint) => (this.#error = arena.block(offset)),
      error_get: () => this.#error.offset,

      config_get: (key: bigint) => arena.write(own(this.config, textAt(key))),
      var_get: (key: bigint) => arena.write(this.#variables.get(textAt(key))),
      var_set: (key: bigint, value: bigint) => this.#setVariable(textAt(key), arena.read(arena.block(value))),

      http_request: () => {
        throw new Error("HTTP requests are not allowed");
      },
      http_status_code: () => 0,
      http_headers: () => 0n,

      get_log_level: () => LOG_LEVEL_INFO,
      log_trace: () => {},
      log_debug: () => {},
      log_info: log,
      log_warn: log,
      log_error: log,
    };
  }

  #reset(): void {
    this.#arena.reset();
    this.#input = this.#output = this.#error = NOTHING;
  }

  /** An empty value removes the variable. */
  #setVariable(name: string, value: Buffer): void {
    const cost = (bytes = 0) => (bytes === 0 ? 0 : name.length + bytes + OVERHEAD_BYTES);
    this.#variablesBytes += cost(value.length) - cost(this.#variables.get(name)?.length);
    if (this.#variablesBytes > VARIABLES_BYTES_MAX) {
      throw new Error(`its variables hold more than ${VARIABLES_BYTES_MAX / MIB} MiB`);
    }
    if (value.length === 0) this.#variables.delete(name);
    else this.#variables.set(name, Buffer.from(value));
  }
}
