import type { Kind } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { formatAge } from "../../support/duration.ts";
import { columnsOf } from "../../resources/columns.ts";
import type { Exchange } from "./exchange.ts";

const META = "meta.k8s.io/v1";

/** Kubernetes' `Table`, in which kubectl asks for what it prints. */
export interface Table {
  /** All but `metadata` and `rows`. */
  head: object;
  row: (object: KubeObject) => object;
  of(object: KubeObject): object;
}

/** `undefined` unless the client asked for a table. */
export function tableFor(exchange: Exchange, kind: Kind): Table | undefined {
  if (!/^[^,]*;\s*as=Table\b/.test(exchange.request.headers.accept ?? "")) return undefined;
  const included = exchange.choice("includeObject", ["None", "Metadata", "Object"]) ?? "Metadata";
  const columns = columnsOf(kind);
  const columnDefinitions = columns.map(({ name, type }) => ({
    name,
    type,
    format: name === "Name" ? "name" : "",
    description: "",
    priority: 0,
  }));
  const head = { kind: "Table", apiVersion: META, columnDefinitions };
  const row = (object: KubeObject) => ({
    cells: columns.map((column) => {
      const value = column.read(object) ?? null;
      return column.type === "date" && typeof value === "string"
        ? formatAge(Date.now() - Date.parse(value))
        : value;
    }),
    object: {
      None: undefined,
      Metadata: { kind: "PartialObjectMetadata", apiVersion: META, metadata: object.metadata },
      Object: object,
    }[included],
  });
  const of = (object: KubeObject) => ({
    ...head,
    metadata: { resourceVersion: object.metadata.resourceVersion },
    rows: [row(object)],
  });
  return { head, row, of };
}
