// The limits of one allocation. They carry its stamp, so a later allocation never inherits them.
import { isRecord } from "../support/json.ts";
import type { GameServer } from "./gameserver.ts";
import { MATCH_OPTIONS } from "./known-options.ts";
import type { StringMap } from "./meta.ts";
import { Annotation } from "./names.ts";
import { optionOf } from "./options.ts";

/** 0 means no limit. */
export interface Terms {
  claimWithinMs: number;
  durationMaxMs: number;
}

function termsIn(...sources: (StringMap | undefined)[]): Terms {
  const first = (key: keyof typeof MATCH_OPTIONS) =>
    sources.reduce<number | undefined>(
      (found, from) => found ?? optionOf(MATCH_OPTIONS, key, from),
      undefined,
    ) ?? 0;
  return { claimWithinMs: first("regatta/claim-within"), durationMaxMs: first("regatta/max-match-duration") };
}

/** Those of an Allocated server. A game that has confirmed its match, or allocated itself, has nothing to claim. */
export function termsOf({ metadata: { annotations } }: GameServer): Terms {
  const stored = parseTerms(annotations?.[Annotation.terms], annotations?.[Annotation.lastAllocated]);
  if (!stored) return { ...termsIn(annotations), claimWithinMs: 0 };
  return annotations?.[Annotation.claimed] === undefined ? stored : { ...stored, claimWithinMs: 0 };
}

/** The annotation for allocating `server` at `stamp`, if it needs one. */
export function formatTerms(server: GameServer, requested: StringMap | undefined, stamp: string) {
  const { annotations } = server.metadata;
  let terms = termsIn(requested, annotations);
  if (server.status.state === "Allocated") {
    // Ending the server would end the matches that it already holds, so the more lenient limit stands.
    const earlier = termsOf(server);
    const lenient = (limit: keyof Terms) =>
      terms[limit] && earlier[limit] && Math.max(terms[limit], earlier[limit]);
    terms = { claimWithinMs: lenient("claimWithinMs"), durationMaxMs: lenient("durationMaxMs") };
  }
  const isNeeded = terms.claimWithinMs > 0 || terms.durationMaxMs !== termsIn(annotations).durationMaxMs;
  return isNeeded ? JSON.stringify({ stamp, ...terms }) : undefined;
}

function parseTerms(text: string | undefined, stamp: string | undefined): Terms | undefined {
  if (text === undefined) return undefined;
  try {
    const given: unknown = JSON.parse(text);
    if (!isRecord(given) || given.stamp !== stamp) return undefined;
    return {
      claimWithinMs: Number(given.claimWithinMs) || 0,
      durationMaxMs: Number(given.durationMaxMs) || 0,
    };
  } catch {
    return undefined;
  }
}
