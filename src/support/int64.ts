/** A number while that is exact and a bigint beyond, so each value has one form and `===` works. */
export type Int64 = number | bigint;

export const INT64_MAX = 2n ** 63n - 1n;
export const INT64_MIN = -(2n ** 63n);

/** The canonical form of `value`, stopping at the ends of the int64 range. */
export function int64(value: bigint): Int64 {
  if (value > INT64_MAX) return INT64_MAX;
  if (value < INT64_MIN) return INT64_MIN;
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function add(a: Int64, b: Int64): Int64 {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a + b)) return a + b;
  return int64(BigInt(a) + BigInt(b));
}

export function subtract(a: Int64, b: Int64): Int64 {
  return add(a, -b);
}

export function clamp(value: Int64, min: Int64, max: Int64): Int64 {
  if (value < min) return min;
  return value > max ? max : value;
}

/** Orders numbers by value, or strings by code unit. */
export function compare<T extends Int64 | string>(a: T, b: T): number {
  if (a < b) return -1;
  return a > b ? 1 : 0;
}
