// Names of fleets, counters and lists that lead nowhere among the files.
import type { AllocationSpec, Selector } from "../../resources/allocation.ts";
import type { FleetAutoscaler, Policy } from "../../resources/autoscaler.ts";
import type { Fleet } from "../../resources/fleet.ts";
import { Allocations, FleetAutoscalers, Fleets, GameServers } from "../../resources/kinds.ts";
import { matchesLabels } from "../../resources/labels.ts";
import { Label } from "../../resources/names.ts";
import type { Priority } from "../../resources/schema.ts";
import { didYouMean } from "../../support/suggest.ts";
import type { Findings } from "./findings.ts";
import type { ServerSource } from "./server-spec.ts";
import type { Shaped } from "./shape.ts";

type Collection = "counters" | "lists";
const COLLECTIONS = ["counters", "lists"] as const;

export function checkReferences(
  manifests: readonly Shaped[],
  sources: readonly ServerSource[],
  findings: Findings,
): void {
  const fleets = manifests.filter(({ kind }) => kind === Fleets);
  const scaledBy = new Map<ServerSource, Shaped>();
  for (const source of sources.filter(({ manifest }) => manifest.kind !== GameServers)) {
    const { priorities } = (source.manifest.conformed as Fleet).spec;
    new Referrer(source.manifest, fleets, sources, findings).priorities(priorities, [source]);
  }
  for (const manifest of manifests.filter(({ conformed }) => conformed)) {
    const referrer = new Referrer(manifest, fleets, sources, findings);
    if (manifest.kind === Allocations)
      referrer.allocation((manifest.conformed as { spec: AllocationSpec }).spec);
    if (manifest.kind !== FleetAutoscalers) continue;

    const { fleetName, policy } = (manifest.conformed as FleetAutoscaler).spec;
    const [fleet] = referrer.fleet(fleetName, "spec.fleetName");
    if (!fleet) continue;
    referrer.policy(policy, "spec.policy", fleet);
    const rival = scaledBy.get(fleet);
    if (!rival) scaledBy.set(fleet, manifest);
    else {
      const where = `${rival.file}:${rival.lineOf("spec.fleetName")}`;
      findings.error(
        manifest,
        "spec.fleetName",
        `the autoscaler at ${where} sizes this fleet too; use one, with a Chain policy`,
      );
    }
  }
}

/** Follows the references of one manifest. */
class Referrer {
  constructor(
    private readonly manifest: Shaped,
    private readonly fleets: readonly Shaped[],
    private readonly sources: readonly ServerSource[],
    private readonly findings: Findings,
  ) {}

  /** Empty, and without a finding, for a fleet that is there but too broken to look into. */
  fleet(name: string, field: string): ServerSource[] {
    const near = this.fleets.filter((fleet) => this.#isInReach(fleet));
    const fleet = near.find(({ metadata }) => metadata.name === name);
    if (!fleet) {
      const hint = didYouMean(
        name,
        near.map(({ metadata }) => metadata.name ?? ""),
      );
      const { namespace } = this.manifest.metadata;
      const place = namespace ? ` in namespace ${namespace}` : "";
      this.findings.error(this.manifest, field, `no Fleet named "${name}"${place} among the files${hint}`);
    }
    return this.sources.filter(({ manifest }) => manifest === fleet);
  }

  policy(policy: Policy, path: string, fleet: ServerSource): void {
    const { type, counter, list, schedule, chain } = policy;
    if (type === "Counter" && counter) this.#key("counters", counter.key, `${path}.counter.key`, [fleet]);
    if (type === "List" && list) this.#key("lists", list.key, `${path}.list.key`, [fleet]);
    if (type === "Schedule" && schedule) this.policy(schedule.policy, `${path}.schedule.policy`, fleet);
    if (type === "Chain") chain?.forEach((entry, i) => this.policy(entry, `${path}.chain[${i}]`, fleet));
  }

  priorities(priorities: Priority[] | null | undefined, among: ServerSource[]): void {
    for (const [i, { type, key }] of (priorities ?? []).entries()) {
      this.#key(type === "Counter" ? "counters" : "lists", key, `spec.priorities[${i}].key`, among);
    }
  }

  allocation(spec: Partial<AllocationSpec>): void {
    // Another cluster's fleets are not expected among the files.
    if (spec.multiClusterSetting?.enabled) return;
    const indexed = (name: "selectors" | "preferred") =>
      (spec[name] ?? []).flatMap((selector, i) => this.#selector(selector, `spec.${name}[${i}]`));
    const reached = spec.selectors?.length
      ? indexed("selectors")
      : [...indexed("preferred"), ...this.#selector(spec.required ?? {}, "spec.required")];
    this.priorities(spec.priorities, reached);
    this.#keysOf(spec, "spec", reached);
  }

  /** The sources whose servers it could match. */
  #selector(selector: Partial<Selector>, path: string): ServerSource[] {
    const named = selector.matchLabels?.[Label.fleet];
    const listed = (selector.matchExpressions ?? []).flatMap(({ key, operator, values = [] }, i) =>
      key === Label.fleet && operator === "In"
        ? values.map((name, j) => [name, `${path}.matchExpressions[${i}].values[${j}]`] as const)
        : [],
    );
    const fleetNames = named ? [[named, `${path}.matchLabels.${Label.fleet}`] as const] : listed;
    const reached =
      fleetNames.length > 0
        ? fleetNames.flatMap(([name, field]) => this.fleet(name, field))
        : this.#byLabels(selector);
    this.#keysOf(selector, path, reached);
    return reached;
  }

  /** Games and allocations add labels later, so a selector that matches no template is no fault. */
  #byLabels(selector: Partial<Selector>): ServerSource[] {
    const near = this.sources.filter(({ manifest }) => this.#isInReach(manifest));
    const matching = near.filter(({ labels }) => matchesLabels(selector, labels));
    return matching.length > 0 ? matching : near;
  }

  #keysOf(holder: Partial<Record<Collection, object>>, path: string, among: ServerSource[]): void {
    for (const collection of COLLECTIONS) {
      for (const key of Object.keys(holder[collection] ?? {}))
        this.#key(collection, key, `${path}.${collection}.${key}`, among);
    }
  }

  #key(collection: Collection, key: string, field: string, among: ServerSource[]): void {
    const keys = among.flatMap(({ spec }) => Object.keys(spec[collection] ?? {}));
    if (among.length === 0 || keys.includes(key)) return;
    const owners = [
      ...new Set(among.map(({ manifest: { metadata } }) => metadata.name ?? metadata.generateName)),
    ];
    const message = `no ${collection.slice(0, -1)} named "${key}" in ${owners.slice(0, 5).join(", ")}`;
    this.findings.error(this.manifest, field, message + didYouMean(key, keys));
  }

  /** A manifest that names no namespace may be applied to any. */
  #isInReach({ metadata: { namespace } }: Shaped): boolean {
    const own = this.manifest.metadata.namespace;
    return !own || !namespace || own === namespace;
  }
}
