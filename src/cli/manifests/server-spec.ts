// Faults in one server's spec that admission lets through.
import { evictionSafetyOf } from "../../resources/gameserver-defaults.ts";
import type { GameServerSpec } from "../../resources/gameserver.ts";
import type { StringMap } from "../../resources/meta.ts";
import type { Findings } from "./findings.ts";
import type { Shaped } from "./shape.ts";

/** A manifest that servers come from: a GameServer, or a Fleet or set with its template. */
export interface ServerSource {
  manifest: Shaped;
  /** Defaulted. */
  spec: GameServerSpec;
  /** Of `spec` in the manifest. */
  path: string;
  labels?: StringMap;
  replicas: number;
}

const KUBERNETES_GRACE_SECONDS = 30;
/** Less than this leaves no match the time to finish. */
const GRACE_SECONDS_MIN = 60;
/** The cluster autoscaler's default for `--max-graceful-termination-sec`. */
const AUTOSCALER_GRACE_SECONDS_MAX = 600;

export function checkServerSpec(source: ServerSource, findings: Findings): void {
  checkCapacities(source, findings);
  checkGracePeriod(source, findings);
}

function checkCapacities({ manifest, spec, path }: ServerSource, findings: Findings): void {
  for (const [name, { count, capacity }] of Object.entries(spec.counters ?? {})) {
    if (count <= capacity) continue;
    findings.error(
      manifest,
      `${path}.counters.${name}.count`,
      `${count} is over the capacity of ${capacity}`,
    );
  }
  for (const [name, { values, capacity }] of Object.entries(spec.lists ?? {})) {
    if (values.length <= capacity) continue;
    findings.error(
      manifest,
      `${path}.lists.${name}.values`,
      `${values.length} values are over the capacity of ${capacity}`,
    );
  }
}

function checkGracePeriod({ manifest, spec, path }: ServerSource, findings: Findings): void {
  const safe = evictionSafetyOf(spec);
  if (safe === "Never") return;
  const given = spec.template.spec.terminationGracePeriodSeconds;
  const seconds = given ?? KUBERNETES_GRACE_SECONDS;
  const field =
    given === undefined ? `${path}.eviction.safe` : `${path}.template.spec.terminationGracePeriodSeconds`;
  if (seconds < GRACE_SECONDS_MIN) {
    const fix = "set terminationGracePeriodSeconds to the longest match, or eviction.safe to Never";
    findings.warning(
      manifest,
      field,
      `under ${safe} a match can be evicted, with a grace period of only ${seconds} s; ${fix}`,
    );
  } else if (safe === "Always" && seconds > AUTOSCALER_GRACE_SECONDS_MAX) {
    const why = `a cluster autoscaler waits only ${AUTOSCALER_GRACE_SECONDS_MAX} s by default`;
    findings.warning(manifest, field, `${why}; for longer matches set eviction.safe to OnUpgrade or Never`);
  }
}
