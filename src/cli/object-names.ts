// The kinds and names that shell completion offers.
import { collectionRoute } from "../api-client/routes.ts";
import { Fleets, GameServers, type Kind, Namespaces } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/meta.ts";
import type { ApiOptions } from "./options.ts";
import { connect } from "./session.ts";
import { kindNamed, KNOWN_KINDS } from "./targets.ts";

/** A key press must not hang on a server that is down. */
const TIMEOUT_MS = 2000;
const NAMES_MAX = 500;

/** By the name that a command gives to its first argument. */
const ARGUMENT_KINDS = new Map<string, Kind>([
  ["fleet", Fleets],
  ["server", GameServers],
  ["namespace", Namespaces],
]);

export async function objectNames(
  argument: string,
  operands: string[],
  partial: string,
  options: ApiOptions,
): Promise<string[]> {
  const kind = ARGUMENT_KINDS.get(argument);
  if (!kind && argument !== "objects") return [];
  const slash = partial.indexOf("/");
  if (slash > 0) {
    const names = await namesOf(kindNamed(partial.slice(0, slash)), options);
    return names.map((name) => partial.slice(0, slash + 1) + name);
  }
  if (kind) return kind === Namespaces || operands.length === 0 ? namesOf(kind, options) : [];
  return operands[0] ? namesOf(kindNamed(operands[0]), options) : KNOWN_KINDS.map(({ plural }) => plural);
}

async function namesOf(kind: Kind, options: ApiOptions): Promise<string[]> {
  const { client, namespace } = await connect(options);
  const { items } = await client.request<{ items: KubeObject[] | null }>({
    ...collectionRoute(kind, namespace),
    query: { limit: NAMES_MAX },
    timeoutMs: TIMEOUT_MS,
  });
  return items?.map(({ metadata }) => metadata.name) ?? [];
}
