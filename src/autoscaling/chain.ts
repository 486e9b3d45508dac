import { messageOf } from "../support/log.ts";
import type { Evaluate } from "./decision.ts";

export interface Link {
  id: string;
  type: string;
  evaluate: Evaluate;
}

/** The first entry that answers wins. One that is inactive or fails hands over to the next. */
export function chainPolicy(links: Link[]): Evaluate {
  return async (view) => {
    const failures: string[] = [];
    for (const { id, type, evaluate } of links) {
      try {
        const answer = await evaluate(view);
        if (answer.kind !== "inactive") return { ...answer, entry: { id, type, failures } };
      } catch (error) {
        failures.push(`entry "${id}" failed: ${messageOf(error)}`);
      }
    }
    if (failures.length > 0) throw new Error(failures.join("; "));
    return { kind: "inactive", reason: "no entry of the chain is active" };
  };
}
