// All that can be found wrong with manifests offline.
import { admit, rulesFor } from "../../resources/admission.ts";
import { checkAllocation } from "../../resources/allocation-rules.ts";
import type { GameServerAllocation } from "../../resources/allocation.ts";
import type { Cause } from "../../resources/api-error.ts";
import type { Fleet } from "../../resources/fleet.ts";
import { specWithDefaults } from "../../resources/gameserver-defaults.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import type { Gates } from "../../resources/gates.ts";
import { Allocations, Fleets, GameServers, GameServerSets } from "../../resources/kinds.ts";
import { DEFAULT_SETTINGS, type Settings } from "../../resources/settings.ts";
import type { Manifest } from "./files.ts";
import type { Findings } from "./findings.ts";
import { checkRepeats } from "./placement.ts";
import { checkPorts } from "./ports.ts";
import { checkReferences } from "./references.ts";
import { checkServerSpec, type ServerSource } from "./server-spec.ts";
import { checkShape, type Shaped } from "./shape.ts";

export function checkManifests(manifests: readonly Manifest[], gates: Gates, findings: Findings): Shaped[] {
  const ours = manifests.map((manifest) => checkShape(manifest, findings)).filter(({ kind }) => kind);
  const sources = ours.flatMap(serverSourceOf);
  const settings = { ...DEFAULT_SETTINGS, gates, portRanges: rangesNamedBy(sources) };

  for (const manifest of ours) {
    for (const { field, message } of refusalsOf(manifest, settings)) findings.error(manifest, field, message);
  }
  for (const source of sources) checkServerSpec(source, findings);
  checkPorts(sources, findings);
  checkRepeats(ours, findings);
  checkReferences(ours, sources, findings);
  return ours;
}

function refusalsOf({ kind, conformed }: Shaped, settings: Settings): Cause[] {
  if (!kind || !conformed) return [];
  if (kind === Allocations) return [...checkAllocation((conformed as GameServerAllocation).spec, settings)];
  const rules = rulesFor(kind);
  return rules ? admit(rules, { ...conformed, status: undefined }, { settings }).causes : [];
}

function serverSourceOf(manifest: Shaped): ServerSource[] {
  const { kind, conformed, metadata } = manifest;
  if (conformed && kind === GameServers) {
    const spec = specWithDefaults((conformed as GameServer).spec);
    return [{ manifest, spec, path: "spec", labels: metadata.labels, replicas: 1 }];
  }
  if (!conformed || (kind !== Fleets && kind !== GameServerSets)) return [];
  const { template, replicas } = (conformed as Fleet).spec;
  const spec = specWithDefaults(template.spec);
  return [{ manifest, spec, path: "spec.template.spec", labels: template.metadata?.labels, replicas }];
}

/** Only the installation knows which ranges it has, so any name passes here. */
function rangesNamedBy(sources: ServerSource[]): Settings["portRanges"] {
  const names = sources.flatMap(({ spec }) => spec.ports?.flatMap(({ range }) => range ?? []) ?? []);
  return Object.fromEntries(names.map((name) => [name, { min: 1, max: 65_535 }]));
}
