// The fixed documents from which clients learn what is served.
import { createHash } from "node:crypto";
import { groupOf } from "../../resources/kinds.ts";
import { stringifyJson } from "../../support/json.ts";
import { VERSION } from "../../support/version.ts";
import { rootOf, SERVED, type Served, SUBRESOURCES, versionOf } from "./catalogue.ts";
import { type Exchange, JSON_TYPE } from "./exchange.ts";
import { openApiFor } from "./openapi.ts";

/** The release of Kubernetes whose conventions this API follows. */
const KUBERNETES = { major: "1", minor: "34" };
const OPENAPI_V2_TYPE = "application/com.github.proto-openapi.spec.v2.v1.0+protobuf";

interface Document {
  type: string;
  text: string;
}

let documents: ReadonlyMap<string, Document> | undefined;

/** Answers if the request is for one of the documents, and says whether it was. */
export function describeApi(exchange: Exchange): boolean {
  if (exchange.request.method !== "GET") return false;
  const document = (documents ??= allDocuments()).get(exchange.path.join("/"));
  if (document) exchange.sendText(200, document.type, document.text);
  return document !== undefined;
}

function allDocuments(): Map<string, Document> {
  const all = new Map<string, Document>();
  const add = (path: string, value: object) => {
    const text = stringifyJson(value);
    all.set(path, { type: JSON_TYPE, text });
    return text;
  };
  const groups = [];
  const paths: Record<string, object> = {};
  for (const groupVersion of new Set(SERVED.map(({ kind }) => kind.apiVersion))) {
    const members = SERVED.filter(({ kind }) => kind.apiVersion === groupVersion);
    const root = rootOf(groupVersion);
    add(root, {
      kind: "APIResourceList",
      apiVersion: "v1",
      groupVersion,
      resources: members.flatMap(listed),
    });
    const hash = createHash("sha256")
      .update(add(`openapi/v3/${root}`, openApiFor(members)))
      .digest("hex");
    paths[root] = { serverRelativeURL: `/openapi/v3/${root}?hash=${hash}` };

    const name = groupOf({ apiVersion: groupVersion });
    if (!name) continue;
    const only = { groupVersion, version: versionOf(groupVersion) };
    const group = { name, versions: [only], preferredVersion: only };
    groups.push(group);
    add(`apis/${name}`, { kind: "APIGroup", apiVersion: "v1", ...group });
  }
  add("api", { kind: "APIVersions", versions: ["v1"] });
  add("apis", { kind: "APIGroupList", apiVersion: "v1", groups });
  add("openapi/v3", { paths });
  add("version", {
    ...KUBERNETES,
    gitVersion: `v${KUBERNETES.major}.${KUBERNETES.minor}.0+regatta-${VERSION}`,
  });
  // kubectl wants this before it sends a List or an allocation. An empty one leaves the checking to the server.
  all.set("openapi/v2", { type: OPENAPI_V2_TYPE, text: "" });
  for (const probe of ["healthz", "livez", "readyz"]) all.set(probe, { type: "text/plain", text: "ok" });
  return all;
}

function listed({ kind: { kind, plural, namespaced, shortNames }, verbs, subresources }: Served): object[] {
  return [
    { name: plural, singularName: kind.toLowerCase(), namespaced, kind, verbs, shortNames },
    ...subresources.map((name) => ({
      name: `${plural}/${name}`,
      singularName: "",
      namespaced,
      kind,
      ...SUBRESOURCES[name],
    })),
  ];
}
