export const Exit = {
  failed: 1,
  usage: 2,
  /** `allocate` found no server. */
  noMatch: 3,
  /** The change was stored, but the wait for its effect ran out. */
  timedOut: 4,
  /** Matches are in play, and the user did not agree to end them. */
  declined: 5,
} as const;

/** Ends a command with this message and exit code. Any other error ends it with `Exit.failed`. */
export class CommandError extends Error {
  constructor(
    readonly exitCode: (typeof Exit)[keyof typeof Exit],
    message: string,
  ) {
    super(message);
  }
}

export const usageError = (message: string) => new CommandError(Exit.usage, message);
