// Every `regatta/` annotation, by the kind that takes it. Validation and the reference pages read these.
import { Annotation } from "./names.ts";
import { durationOption, type Option, type Options } from "./options.ts";

const text = (lengthMax: number, description: string): Option<string> => ({
  parse: (given) => (given.length > 0 && given.length <= lengthMax ? given : undefined),
  expected: `from 1 to ${lengthMax} characters`,
  description,
});

const flag = (description: string): Option<boolean> => ({
  parse: (given) => (given === "true" || given === "false" ? given === "true" : undefined),
  expected: "true or false",
  description,
});

/** A request's own value comes before its server's. 0 turns a limit off. */
export const MATCH_OPTIONS = {
  "regatta/claim-within": durationOption(
    "The server is shut down unless its game sets the SDK annotation `claimed` within this time of the allocation.",
  ),
  "regatta/max-match-duration": durationOption(
    "The server is stopped gracefully this long after the allocation.",
  ),
} satisfies Options;

export const SERVER_OPTIONS = {
  ...MATCH_OPTIONS,
  [Annotation.readyWhenEmpty]: text(
    253,
    "Names the counter or list that holds the server's rooms. Closing the last one makes the server Ready in the same write.",
  ),
  "regatta/restarted-at": text(64, "Any text. `regatta rollout restart` changes it to start a rollout."),
} satisfies Options;

export const FLEET_OPTIONS = {
  "regatta/compaction": flag("Lets the idle servers of a Packed Fleet be moved in order to empty a node."),
} satisfies Options;

export const AUTOSCALER_OPTIONS = {
  "regatta/scale-down-delay": durationOption(
    "The Fleet shrinks only to the largest size that the policy gave within this time.",
  ),
  "regatta/scale-to-zero-after": durationOption(
    "A Fleet that is unused for this long goes to zero, until a request wakes it.",
  ),
} satisfies Options;

export const REQUEST_OPTIONS = {
  "regatta/idempotency-key": text(256, "A repeat of the request with this key gets the same answer."),
  "regatta/wait": durationOption("With no match, the request waits up to this long for one.", "10m"),
  ...MATCH_OPTIONS,
} satisfies Options;
