// RFC 6902. A path reaches only an object's own members, so that a key such as `constructor` is one like any other.
import { ApiError } from "../../resources/api-error.ts";
import { BODY_BYTES_MAX, parseBody } from "../../resources/request-body.ts";
import { isRecord, own, parseJson, sameJson, stringifyJson } from "../../support/json.ts";
import { messageOf } from "../../support/log.ts";
import { badRequest, tooLarge } from "../../resources/refusals.ts";

const OPERATIONS_MAX = 1000;
const INDEX = /^(0|[1-9]\d*)$/;

export function jsonPatch(target: unknown, patch: unknown): unknown {
  if (!Array.isArray(patch) || !patch.every(isRecord))
    throw badRequest("a JSON patch is a list of operations");
  if (patch.length > OPERATIONS_MAX) throw tooLarge(`a JSON patch has at most ${OPERATIONS_MAX} operations`);
  const document = new Document(target);
  for (const [i, operation] of patch.entries()) {
    try {
      document.apply(operation);
    } catch (error) {
      throw new ApiError(422, "Invalid", `operation ${i} of the JSON patch: ${messageOf(error)}`);
    }
  }
  return document.result();
}

class Document {
  /** The document is its one item, so that the root has a parent like any other value. */
  readonly #holder: unknown[] = [];
  /** Copying an object into itself doubles it each time. */
  #copiedLength = 0;

  constructor(target: unknown) {
    this.#holder.push(this.#copy(target));
  }

  /** Held to the limits of a body, which operations that are each small could otherwise pass. */
  result(): unknown {
    return parseBody(stringifyJson(this.#holder[0] ?? null));
  }

  apply({ op, path, from, value }: Record<string, unknown>): void {
    if (value === undefined && (op === "add" || op === "replace" || op === "test")) {
      throw new Error(`${op} needs a value`);
    }
    if (op === "add") this.#add(path, this.#copy(value));
    else if (op === "remove") this.#remove(path);
    else if (op === "copy") this.#add(path, this.#copy(this.#get(from)));
    else if (op === "move") {
      if (String(path).startsWith(`${String(from)}/`)) throw new Error("a value cannot be moved into itself");
      this.#add(path, this.#remove(from));
    } else if (op === "replace") {
      this.#remove(path);
      this.#add(path, this.#copy(value));
    } else if (op !== "test") throw new Error("op must be add, remove, replace, move, copy or test");
    else if (!sameJson(this.#get(path), value)) throw new Error(`the test of "${String(path)}" failed`);
  }

  #copy(value: unknown): unknown {
    const json = stringifyJson([value]);
    this.#copiedLength += json.length;
    if (this.#copiedLength > 2 * BODY_BYTES_MAX) throw new Error("it copies too much");
    return (parseJson(json) as unknown[])[0];
  }

  #locate(path: unknown): { parent: unknown; key: string } {
    if (typeof path !== "string" || !/^(\/|$)/.test(path)) throw new Error('a path must start with "/"');
    const steps = `0${path}`.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const key = steps.pop() ?? "";
    return { parent: steps.reduce(memberOf, this.#holder), key };
  }

  #get(path: unknown): unknown {
    const { parent, key } = this.#locate(path);
    const value = memberOf(parent, key);
    if (value === undefined) throw new Error(`there is nothing at "${String(path)}"`);
    return value;
  }

  #remove(path: unknown): unknown {
    const value = this.#get(path);
    const { parent, key } = this.#locate(path);
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete (parent as Record<string, unknown>)[key];
    return value;
  }

  #add(path: unknown, value: unknown): void {
    const { parent, key } = this.#locate(path);
    if (parent === this.#holder) this.#holder[0] = value;
    else if (isRecord(parent) && key !== "__proto__") parent[key] = value;
    else if (Array.isArray(parent) && key === "-") parent.push(value);
    else if (Array.isArray(parent) && INDEX.test(key) && Number(key) <= parent.length) {
      parent.splice(Number(key), 0, value);
    } else throw new Error(`nothing can be added at "${String(path)}"`);
  }
}

function memberOf(parent: unknown, key: string): unknown {
  if (Array.isArray(parent)) return INDEX.test(key) ? parent[Number(key)] : undefined;
  return isRecord(parent) ? own(parent, key) : undefined;
}
