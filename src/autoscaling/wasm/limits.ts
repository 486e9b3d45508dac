export const MIB = 1024 * 1024;

export const MODULE_BYTES_MAX = 32 * MIB;
/** The module's own memory. Past it, `memory.grow` fails. */
export const MODULE_MEMORY_BYTES_MAX = 128 * MIB;
/** Extism's memory on the host's side, which is emptied before each call. */
export const HOST_MEMORY_BYTES_MAX = 16 * MIB;
export const VARIABLES_BYTES_MAX = MIB;
/** All that a sandbox holds, however the module came by it: tables, further memories, compiled code. */
export const PROCESS_BYTES_MAX = 384 * MIB;

/** From the start of the process until the module is compiled and initialised. */
export const LOAD_TIMEOUT_MS = 30_000;
export const CALL_TIMEOUT_MS = 5000;
export const SANDBOXES_MAX = 64;
/** Of what a module prints and logs in one call, this much of the end is kept. */
export const PRINTED_LENGTH_MAX = 4096;
