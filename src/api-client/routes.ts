import type { Kind } from "../resources/kinds.ts";
import type { Ref } from "../resources/meta.ts";
import { badRequest } from "../resources/refusals.ts";

export interface Route {
  path: string;
  /** The path with placeholders for names, as a label for measurements. */
  endpoint?: string;
}

/** Escaping does not help these: an empty name would address, and could delete, the whole collection. */
const NOT_NAMES = new Set(["", ".", ".."]);

function segment(what: string, text = ""): string {
  if (NOT_NAMES.has(text)) throw badRequest(`"${text}" is not a valid ${what}`);
  return encodeURIComponent(text);
}

/** No namespace means all of them. */
export function collectionRoute(
  { apiVersion, plural, namespaced }: Kind,
  namespace?: string,
): Required<Route> {
  const root = `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
  if (!namespaced || namespace === undefined)
    return { path: `${root}/${plural}`, endpoint: `${root}/${plural}` };
  return {
    path: `${root}/namespaces/${segment("namespace", namespace)}/${plural}`,
    endpoint: `${root}/namespaces/{namespace}/${plural}`,
  };
}

export function objectRoute(
  kind: Kind,
  { namespace = "", name }: Ref,
  subresource?: string,
): Required<Route> {
  const { path, endpoint } = collectionRoute(kind, namespace);
  const tail = subresource ? `/${subresource}` : "";
  return { path: `${path}/${segment("name", name)}${tail}`, endpoint: `${endpoint}/{name}${tail}` };
}
