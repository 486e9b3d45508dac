import type { KubeObject } from "../../resources/meta.ts";
import { stringifyJson } from "../../support/json.ts";

/** Enough for a large commit to reach its watchers. Text kept for every object would double the heap. */
const GENERATION_LENGTH_MAX = 4 * 1024 * 1024;

/** The JSON of recent objects, so that the journal, the reply and every watcher share one serialisation. */
export class Serialised {
  #young = new Map<KubeObject, string>();
  #old = new Map<KubeObject, string>();
  #youngLength = 0;

  of(object: KubeObject): string {
    const known = this.#young.get(object) ?? this.#old.get(object);
    if (known) return known;
    if (this.#youngLength > GENERATION_LENGTH_MAX) {
      this.#old = this.#young;
      this.#young = new Map();
      this.#youngLength = 0;
    }
    const json = stringifyJson(object);
    this.#young.set(object, json);
    this.#youngLength += json.length;
    return json;
  }
}
