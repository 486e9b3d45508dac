import { messageOf } from "../support/log.ts";

/** gRPC's status codes. */
export const Code = {
  Ok: 0,
  Canceled: 1,
  Unknown: 2,
  InvalidArgument: 3,
  DeadlineExceeded: 4,
  NotFound: 5,
  AlreadyExists: 6,
  PermissionDenied: 7,
  ResourceExhausted: 8,
  FailedPrecondition: 9,
  Aborted: 10,
  OutOfRange: 11,
  Unimplemented: 12,
  Internal: 13,
  Unavailable: 14,
  DataLoss: 15,
  Unauthenticated: 16,
} as const;

const HTTP_STATUS: Readonly<Record<number, number>> = {
  [Code.Ok]: 200,
  [Code.Canceled]: 499,
  [Code.InvalidArgument]: 400,
  [Code.DeadlineExceeded]: 504,
  [Code.NotFound]: 404,
  [Code.AlreadyExists]: 409,
  [Code.PermissionDenied]: 403,
  [Code.ResourceExhausted]: 429,
  [Code.FailedPrecondition]: 400,
  [Code.Aborted]: 409,
  [Code.OutOfRange]: 400,
  [Code.Unimplemented]: 501,
  [Code.Unavailable]: 503,
  [Code.Unauthenticated]: 401,
};

/** A failed call, over gRPC or REST. `code` may be any number, since Agones' allocator answers 422. */
export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly httpStatus = HTTP_STATUS[code] ?? 500,
  ) {
    super(message);
  }

  static from(error: unknown): RpcError {
    return error instanceof RpcError ? error : new RpcError(Code.Unknown, messageOf(error));
  }

  /** The body of a REST failure. */
  toJSON(): { code: number; message: string; details: [] } {
    return { code: this.code, message: this.message, details: [] };
  }
}
