import { ApiError } from "../../resources/api-error.ts";
import { Namespaces } from "../../resources/kinds.ts";
import { SERVED, type Served, type Subresource, SUBRESOURCES, type Verb } from "./catalogue.ts";

/** What a request is about. */
export interface Target extends Served {
  verb: Verb;
  namespace?: string;
  /** Empty for a collection. */
  name: string;
  subresource?: Subresource;
}

const ON_COLLECTION: Record<string, Verb> = { GET: "list", POST: "create", DELETE: "deletecollection" };
const ON_OBJECT: Record<string, Verb> = { GET: "get", PUT: "update", PATCH: "patch", DELETE: "delete" };

/** It has no reason of `NotFound`, which clients take to mean that an object is gone. */
const noSuchPath = () => new ApiError(404, "", "the server could not find the requested resource");

/** Throws a 404 or a 405 for what is not served. */
export function targetOf(method: string, path: readonly string[], isWatch: boolean): Target {
  const rootLength = path[0] === "api" ? 2 : path[0] === "apis" && path[1] ? 3 : 0;
  const apiVersion = path.slice(1, rootLength).join("/");
  const rest = path.slice(rootLength);
  const namespace = rest[0] === Namespaces.plural && rest[2] && rest[2] !== "status" ? rest[1] : undefined;
  const [plural, name = "", tail, ...surplus] = namespace ? rest.slice(2) : rest;

  const served = SERVED.find(({ kind }) => kind.plural === plural && kind.apiVersion === apiVersion);
  const subresource = served?.subresources.find((candidate) => candidate === tail);
  if (!served || subresource !== tail || surplus.length > 0) throw noSuchPath();
  const spansNamespaces = served.kind.namespaced && !namespace;
  if ((namespace && !served.kind.namespaced) || (spansNamespaces && name)) throw noSuchPath();

  const asked = subresource && method === "POST" ? "create" : (name ? ON_OBJECT : ON_COLLECTION)[method];
  const verb = isWatch && !subresource && (asked === "list" || asked === "get") ? "watch" : asked;
  const offered = subresource ? SUBRESOURCES[subresource].verbs : served.verbs;
  if (!verb || !offered.includes(verb) || (spansNamespaces && method !== "GET")) {
    throw new ApiError(405, "MethodNotAllowed", `${method} is not allowed on /${path.join("/")}`);
  }
  return { ...served, verb, namespace, name, subresource };
}
