import { sameJson } from "../support/json.ts";
import { VERSION } from "../support/version.ts";
import type { Cause } from "./api-error.ts";
import { invalidValue, notSupported } from "./causes.ts";
import {
  type Fleet,
  type FleetSpec,
  FleetSpecSchema,
  FleetStatusSchema,
  type GameServerSet,
  type GameServerSetSpec,
  GameServerSetSpecSchema,
  GameServerSetStatusSchema,
} from "./fleet.ts";
import { specWithDefaults } from "./gameserver-defaults.ts";
import { checkName, checkSchedulingForAutopilot, checkSpec, gateIsOff } from "./gameserver-rules.ts";
import { Fleets, GameServerSets } from "./kinds.ts";
import { checkMetadata } from "./labels.ts";
import { withMetadata } from "./meta.ts";
import { Annotation } from "./names.ts";
import { FLEET_OPTIONS, SERVER_OPTIONS } from "./known-options.ts";
import { checkOptions } from "./options.ts";
import { parsePercent } from "./percent.ts";
import { AGE_COLUMN, type Column, type Rules } from "./rules.ts";
import type { Settings } from "./settings.ts";
import { sameTemplate } from "./template-equality.ts";

const columns: Column[] = [
  { name: "Scheduling", type: "string", jsonPath: ".spec.scheduling" },
  { name: "Desired", type: "integer", jsonPath: ".spec.replicas" },
  { name: "Current", type: "integer", jsonPath: ".status.replicas" },
  { name: "Allocated", type: "integer", jsonPath: ".status.allocatedReplicas" },
  { name: "Ready", type: "integer", jsonPath: ".status.readyReplicas" },
  AGE_COLUMN,
];

export const fleetRules: Rules<Fleet> = {
  kind: Fleets,
  description: "A number of warm game servers made from one template, with rollouts between templates.",
  spec: FleetSpecSchema,
  status: FleetStatusSchema,
  columns,
  scaleField: "replicas",

  withDefaults(fleet, { old }) {
    // An update that drops the strategy is refused and not defaulted, as clients expect of Agones.
    const strategy = old ? fleet.spec.strategy : { type: "RollingUpdate" as const, ...fleet.spec.strategy };
    const spec = {
      ...fleet.spec,
      scheduling: fleet.spec.scheduling ?? "Packed",
      strategy: withSteps(strategy),
    };
    const isNewTemplate = !old || !sameTemplate(old.spec.template, spec.template);
    return withMetadata(
      { ...fleet, spec },
      isNewTemplate ? { annotations: { [Annotation.sdkVersion]: VERSION } } : {},
    );
  },

  *check({ metadata, spec }, { settings, old }) {
    yield* checkName(metadata);
    yield* checkStrategy(spec.strategy);
    // What was admitted once stays editable after a gate is turned off or a range is removed.
    if (!old || !sameTemplate(old.spec.template, spec.template)) yield* checkTemplate(spec, settings);
    if (settings.platform === "gke-autopilot")
      yield* checkSchedulingForAutopilot(spec.scheduling, "spec.scheduling");
    yield* checkMetadata(spec.allocationOverflow, "spec.allocationOverflow");
    if (!sameJson(old?.spec.priorities, spec.priorities)) yield* checkPriorities(spec, settings);
    yield* checkOptions(FLEET_OPTIONS, metadata.annotations, "metadata.annotations");
  },
};

export const gameServerSetRules: Rules<GameServerSet> = {
  kind: GameServerSets,
  description: "A number of game servers of one unchanging template. A Fleet keeps one for each version.",
  spec: GameServerSetSpecSchema,
  status: GameServerSetStatusSchema,
  columns,
  scaleField: "replicas",

  *check({ metadata, spec }, { settings, old }) {
    yield* checkName(metadata);
    if (!old) {
      yield* checkTemplate(spec, settings);
      if (settings.platform === "gke-autopilot")
        yield* checkSchedulingForAutopilot(spec.scheduling, "spec.scheduling");
      yield* checkPriorities(spec, settings);
    } else if (!sameTemplate(old.spec.template, spec.template)) {
      yield invalidValue("spec.template", "object", "template values cannot be updated after creation");
    }
  },
};

export const DEFAULT_ROLLOUT_STEP = "25%";

function withSteps(strategy: FleetSpec["strategy"]): FleetSpec["strategy"] {
  if (strategy?.type !== "RollingUpdate") return strategy;
  const defaults = { maxSurge: DEFAULT_ROLLOUT_STEP, maxUnavailable: DEFAULT_ROLLOUT_STEP };
  return { ...strategy, rollingUpdate: { ...defaults, ...strategy.rollingUpdate } };
}

function* checkStrategy(strategy: FleetSpec["strategy"]): Iterable<Cause> {
  if (!strategy?.type) yield notSupported("spec.strategy.type", "", ["RollingUpdate", "Recreate"]);
  if (strategy?.type !== "RollingUpdate") return;
  for (const name of ["maxUnavailable", "maxSurge"] as const) {
    const step = strategy.rollingUpdate?.[name] ?? DEFAULT_ROLLOUT_STEP;
    if (typeof step === "number" ? step >= 1 : parsePercent(step) !== undefined) continue;
    yield invalidValue(`spec.strategy.rollingUpdate.${name}`, step, "must be at least 1, or from 1% to 99%");
  }
}

function* checkTemplate({ template }: GameServerSetSpec, settings: Settings): Iterable<Cause> {
  yield* checkSpec(specWithDefaults(template.spec), "spec.template.spec", settings);
  yield* checkMetadata(template.metadata, "spec.template.metadata");
  yield* checkOptions(SERVER_OPTIONS, template.metadata?.annotations, "spec.template.metadata.annotations");
}

function* checkPriorities({ priorities }: GameServerSetSpec, { gates }: Settings): Iterable<Cause> {
  if (priorities && !gates.CountsAndLists) yield gateIsOff("spec.priorities", "CountsAndLists");
}
