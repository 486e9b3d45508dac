import { groupOf, type Kind } from "./kinds.ts";

/** One thing wrong with one field, as in a Kubernetes `Status`. */
export interface Cause {
  reason: `FieldValue${"Required" | "Invalid" | "Forbidden" | "NotSupported" | "Duplicate" | "TooLong" | "TooMany" | "TypeInvalid"}`;
  field: string;
  message: string;
}

export interface Status {
  apiVersion: "v1";
  kind: "Status";
  metadata: object;
  status: "Failure";
  code: number;
  reason: string;
  message: string;
  details?: { name?: string; group?: string; kind?: string; causes?: Cause[]; retryAfterSeconds?: number };
}

/** A refusal by a store: the request is known to have had no effect, unless the code is 500 or above. */
export class ApiError extends Error {
  constructor(
    readonly code: number,
    readonly reason: string,
    message: string,
    readonly details?: Status["details"],
  ) {
    super(message);
  }

  toStatus(): Status {
    const { code, reason, message, details } = this;
    return {
      apiVersion: "v1",
      kind: "Status",
      metadata: {},
      status: "Failure",
      code,
      reason,
      message,
      details,
    };
  }
}

const hasReason = (reason: string) => (error: unknown) =>
  error instanceof ApiError && error.reason === reason;

export const isConflict = hasReason("Conflict");
export const isNotFound = hasReason("NotFound");
export const isAlreadyExists = hasReason("AlreadyExists");
/** A watch asked for a version that the store no longer holds. */
export const isExpired = (error: unknown) => error instanceof ApiError && error.code === 410;

/** For `.catch`, where an object that is already gone is as good as success. */
export function ignoreNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}

function qualified(noun: string, kind: Kind): string {
  return groupOf(kind) ? `${noun}.${groupOf(kind)}` : noun;
}

function refusal(code: number, reason: string, kind: Kind, name: string, say: (subject: string) => string) {
  const details = { name, group: groupOf(kind), kind: kind.plural };
  return new ApiError(code, reason, say(`${qualified(kind.plural, kind)} "${name}"`), details);
}

export function notFound(kind: Kind, name: string): ApiError {
  return refusal(404, "NotFound", kind, name, (subject) => `${subject} not found`);
}

export function alreadyExists(kind: Kind, name: string): ApiError {
  return refusal(409, "AlreadyExists", kind, name, (subject) => `${subject} already exists`);
}

export function conflict(kind: Kind, name: string, why: string): ApiError {
  return refusal(
    409,
    "Conflict",
    kind,
    name,
    (subject) => `Operation cannot be fulfilled on ${subject}: ${why}`,
  );
}

export function invalid(kind: Kind, name: string, causes: Cause[]): ApiError {
  const listed = causes.map(({ field, message }) => `${field}: ${message}`).join(", ");
  const message = `${qualified(kind.kind, kind)} "${name}" is invalid: ${causes.length > 1 ? `[${listed}]` : listed}`;
  return new ApiError(422, "Invalid", message, { name, group: groupOf(kind), kind: kind.kind, causes });
}
