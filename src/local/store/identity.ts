import type { ObjectMeta } from "../../resources/meta.ts";
import type { Random } from "../../support/clock.ts";
import { unlessEmpty } from "../../support/json.ts";

/** Kubernetes' alphabet: no vowels, so no words. */
const SUFFIX_ALPHABET = "bcdfghjklmnpqrstvwxz2456789";
const SUFFIX_LENGTH = 5;
const PREFIX_LENGTH_MAX = 58;
const ATTEMPTS_MAX = 8;

/** Gives a name that is taken only after several collisions in a row. */
export function generateName(prefix: string, random: Random, isTaken: (name: string) => boolean): string {
  for (let attempt = 1; ; attempt++) {
    let name = prefix.slice(0, PREFIX_LENGTH_MAX);
    for (let i = 0; i < SUFFIX_LENGTH; i++)
      name += SUFFIX_ALPHABET[Math.floor(random() * SUFFIX_ALPHABET.length)];
    if (attempt === ATTEMPTS_MAX || !isTaken(name)) return name;
  }
}

/** Shaped like a UUID. It ends in the version of its creation, so no two in a store are the same. */
export function newUid(random: Random, version: number): string {
  const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");
  const drawn = (digits: number) => hex(Math.floor(random() * 16 ** digits), digits);
  return [drawn(8), drawn(4), `4${drawn(3)}`, `8${drawn(3)}`, hex(version, 12)].join("-");
}

/** The store's own fields from `identity`, and from `given` those that a client may set. */
export function storedMetadata(identity: ObjectMeta, given: Partial<ObjectMeta>): ObjectMeta {
  return {
    name: identity.name,
    generateName: identity.generateName,
    namespace: identity.namespace,
    uid: identity.uid,
    resourceVersion: identity.resourceVersion,
    generation: identity.generation,
    creationTimestamp: identity.creationTimestamp,
    deletionTimestamp: identity.deletionTimestamp,
    deletionGracePeriodSeconds: identity.deletionGracePeriodSeconds,
    labels: unlessEmpty(given.labels),
    annotations: unlessEmpty(given.annotations),
    ownerReferences: unlessEmpty(given.ownerReferences),
    finalizers: unlessEmpty(given.finalizers),
  };
}
