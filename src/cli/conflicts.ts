import { isConflict } from "../resources/api-error.ts";

const ATTEMPTS_MAX = 10;

/** Runs a read and its guarded write again when they lose a race: a busy Fleet's status changes all the time. */
export async function despiteConflicts<T>(readAndWrite: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readAndWrite();
    } catch (error) {
      if (!isConflict(error) || attempt === ATTEMPTS_MAX) throw error;
    }
  }
}
