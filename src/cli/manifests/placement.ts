// Where in the API each manifest belongs.
import { ApiError } from "../../resources/api-error.ts";
import { Allocations, defineKind, type Kind } from "../../resources/kinds.ts";
import { keyOf } from "../../resources/meta.ts";
import type { ApiOptions } from "../options.ts";
import type { Session } from "../session.ts";
import { KNOWN_KINDS, labelOf } from "../targets.ts";
import type { Findings } from "./findings.ts";
import type { Shaped } from "./shape.ts";

export interface Placed extends Shaped {
  kind: Kind;
}

interface Discovery {
  resources: { name: string; kind: string; namespaced: boolean }[];
}

export async function place(
  session: Session,
  manifests: readonly Shaped[],
  options: ApiOptions,
  findings: Findings,
): Promise<Placed[]> {
  const placed: Placed[] = [];
  for (const manifest of manifests) {
    const { object, metadata } = manifest;
    const kind = manifest.kind ?? (await discover(session, object.apiVersion, object.kind));
    const namespace = metadata.namespace || session.namespace;
    if (!kind) findings.error(manifest, "kind", `the server has no ${object.kind} in ${object.apiVersion}`);
    else if (kind === Allocations) {
      findings.error(manifest, "kind", "an allocation is not stored; send it with `regatta allocate -f`");
    } else if (kind.namespaced && namespace !== (options.namespace ?? namespace)) {
      findings.error(
        manifest,
        "metadata.namespace",
        `"${namespace}" differs from --namespace ${options.namespace}`,
      );
    } else {
      placed.push({
        ...manifest,
        kind,
        metadata: { ...metadata, namespace: kind.namespaced ? namespace : undefined },
      });
    }
  }
  return placed;
}

async function discover({ client }: Session, apiVersion: string, name: string): Promise<Kind | undefined> {
  const known = KNOWN_KINDS.find((kind) => kind.apiVersion === apiVersion && kind.kind === name);
  if (known || !/^([a-z0-9][-.a-z0-9]*\/)?v[a-z0-9]+$/.test(apiVersion)) return known;
  try {
    const path = `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
    const { resources } = await client.request<Discovery>({ path });
    const found = resources.find((resource) => resource.kind === name && !resource.name.includes("/"));
    return found && defineKind(apiVersion, name, { plural: found.name, namespaced: found.namespaced });
  } catch (error) {
    if (error instanceof ApiError && error.code === 404) return undefined;
    throw error;
  }
}

/** The later of two manifests for one object would silently undo the earlier. */
export function checkRepeats(manifests: readonly Shaped[], findings: Findings): void {
  const seen = new Map<string, Shaped>();
  for (const manifest of manifests) {
    const { name, namespace } = manifest.metadata;
    if (!name || !manifest.kind || manifest.kind === Allocations) continue;
    const key = `${manifest.kind.apiVersion} ${labelOf(manifest.kind, keyOf({ name, namespace }))}`;
    const first = seen.get(key);
    if (!first) seen.set(key, manifest);
    else {
      const where = `${first.file}:${first.lineOf("metadata.name")}`;
      findings.error(
        manifest,
        "metadata.name",
        `${labelOf(manifest.kind, name)} is also defined at ${where}`,
      );
    }
  }
}
