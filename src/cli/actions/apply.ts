import { collectionRoute, objectRoute } from "../../api-client/routes.ts";
import { ApiError, ignoreNotFound, isAlreadyExists } from "../../resources/api-error.ts";
import type { Fleet } from "../../resources/fleet.ts";
import { Fleets, Namespaces } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { sameJson } from "../../support/json.ts";
import { usageError } from "../exit.ts";
import { showFilling } from "../fill.ts";
import { applyPatch, intendedObject } from "../manifests/apply-patch.ts";
import { readManifests } from "../manifests/files.ts";
import { Findings } from "../manifests/findings.ts";
import { checkRepeats, place, type Placed } from "../manifests/placement.ts";
import { checkShape } from "../manifests/shape.ts";
import type { ApiOptions, OutputOptions, WaitOptions } from "../options.ts";
import { isDataFormat, listOf, printData } from "../output.ts";
import { connect, type Session } from "../session.ts";
import { labelOf } from "../targets.ts";
import { print } from "../terminal.ts";

export interface ApplyOptions extends ApiOptions, OutputOptions, WaitOptions {
  filename?: string[];
  dryRun?: boolean;
}

interface Applied {
  object: KubeObject;
  outcome: "created" | "configured" | "unchanged";
}

const NOTHING_APPLIED = "nothing was applied";

export async function apply(files: string[], options: ApplyOptions): Promise<void> {
  const paths = [...(options.filename ?? []), ...files];
  if (paths.length === 0) throw usageError("name a file, as in `regatta apply -f fleet.yaml`");
  const findings = new Findings();
  const shaped = (await readManifests(paths, findings)).map((manifest) => checkShape(manifest, findings));
  findings.settle(NOTHING_APPLIED);
  if (shaped.length === 0) throw new Error(`there are no objects in ${paths.join(", ")}`);

  const session = await connect(options);
  const placed = await place(session, shaped, options, findings);
  checkRepeats(placed, findings);
  // A namespace must exist before what goes into it.
  const manifests = placed.toSorted((a, b) => Number(b.kind === Namespaces) - Number(a.kind === Namespaces));
  const rehearsed = await rehearse(session, manifests, findings);
  findings.settle(NOTHING_APPLIED);

  const objects: KubeObject[] = [];
  for (const [i, manifest] of manifests.entries()) {
    const { object, outcome } = (options.dryRun && rehearsed[i]) || (await send(session, manifest, options));
    const label = labelOf(manifest.kind, object.metadata.name);
    if (options.output === "name") print(label);
    else if (!options.output) print(`${label} ${outcome}${options.dryRun ? " (dry run)" : ""}`);
    objects.push(object);
  }
  if (isDataFormat(options.output)) printData(listOf(objects), options.output);
  const fleets = objects.filter((_, i): _ is Fleet => manifests[i]?.kind === Fleets);
  if (!options.dryRun) await showFilling(session, fleets, options);
}

/** Has the server judge every object before any is stored. */
async function rehearse(session: Session, manifests: Placed[], findings: Findings): Promise<Applied[]> {
  const newNamespaces = new Set<string | undefined>();
  const results: Applied[] = [];
  for (const manifest of manifests) {
    const { kind, metadata } = manifest;
    // The server refuses all that is bound for a namespace that it does not have yet, so another stands in.
    const standIn = newNamespaces.has(metadata.namespace) && { ...metadata, namespace: "default" };
    try {
      const result = standIn
        ? await rehearseCreation(session, { ...manifest, metadata: standIn }, metadata.namespace)
        : await send(session, manifest, { dryRun: true });
      if (kind === Namespaces && result.outcome === "created") newNamespaces.add(metadata.name);
      results.push(result);
    } catch (error) {
      if (!(error instanceof ApiError) || error.code === 401) throw error;
      const causes = error.details?.causes?.filter(({ field }) => field) ?? [];
      for (const { field, message } of causes) findings.error(manifest, field, message);
      if (causes.length === 0) findings.error(manifest, "", error.message);
    }
  }
  return results;
}

async function rehearseCreation(session: Session, manifest: Placed, namespace?: string): Promise<Applied> {
  const { name, generateName } = manifest.metadata;
  const object = await create(session, manifest, { dryRun: true }).catch((error: unknown) => {
    // A name is found taken only after the object has passed every check.
    if (!isAlreadyExists(error)) throw error;
    return intendedObject(manifest.object, manifest.metadata) as KubeObject;
  });
  const metadata = { ...object.metadata, name: name ?? generateName ?? "", namespace };
  return { object: { ...object, metadata }, outcome: "created" };
}

const queryFor = ({ dryRun }: Pick<ApplyOptions, "dryRun">) => ({
  dryRun: dryRun ? "All" : undefined,
  fieldManager: "regatta",
});

function create({ client }: Session, manifest: Placed, options: Pick<ApplyOptions, "dryRun">) {
  return client.request<KubeObject>({
    ...collectionRoute(manifest.kind, manifest.metadata.namespace),
    method: "POST",
    query: queryFor(options),
    body: intendedObject(manifest.object, manifest.metadata),
  });
}

async function send(
  session: Session,
  manifest: Placed,
  options: Pick<ApplyOptions, "dryRun">,
): Promise<Applied> {
  const { kind, metadata } = manifest;
  const { name, namespace } = metadata;
  const live = name && (await session.store.get(kind, { name, namespace }).catch(ignoreNotFound));
  if (!live) return { object: await create(session, manifest, options), outcome: "created" };

  const object = await session.client.request<KubeObject>({
    ...objectRoute(kind, live.metadata),
    method: "PATCH",
    query: queryFor(options),
    body: applyPatch(intendedObject(manifest.object, metadata), live),
  });
  return { object, outcome: sameJson(intentOf(live), intentOf(object)) ? "unchanged" : "configured" };
}

/** Status, and with it the version, can move between the read and the write. */
function intentOf(object: KubeObject) {
  const { labels, annotations, finalizers } = object.metadata;
  return { ...object, metadata: { labels, annotations, finalizers }, status: undefined };
}
