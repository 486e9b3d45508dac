// What a template may not ask of a single machine.
import type { Cause } from "../../resources/api-error.ts";
import { forbidden, notSupported, required } from "../../resources/causes.ts";
import type { Container, EnvVar } from "../../resources/core.ts";
import type { GameServerSpec } from "../../resources/gameserver.ts";
import { isRecord } from "../../support/json.ts";
import { needsEngine } from "./containers/engine.ts";
import { FIELD_PATHS, podFieldReader } from "./launch.ts";

export const NO_ENGINE =
  "running an image needs Linux with Podman or Docker; install one and restart `regatta up`, or add the program to start as a process, as in `command: [./my-server]`";
const NO_VOLUMES =
  "a single machine mounts no volumes; remove this, and give the game a path on the machine in `args` or `env`";
const NO_SOURCES =
  "a single machine reads variables only from `value` and `valueFrom.fieldRef`; set each under `env` in one of those ways";
const NO_HOOKS =
  "a single machine runs no lifecycle hooks; remove this, and do the work in an init container or on SIGTERM";

function* checkVariable({ valueFrom = {} }: EnvVar, path: string): Iterable<Cause> {
  const { fieldRef, ...others } = valueFrom;
  for (const source of Object.keys(others)) yield forbidden(`${path}.valueFrom.${source}`, NO_SOURCES);
  if (fieldRef && !podFieldReader(fieldRef.fieldPath)) {
    yield notSupported(`${path}.valueFrom.fieldRef.fieldPath`, fieldRef.fieldPath, FIELD_PATHS);
  }
}

/** Running as somebody other than the template says would give a game rights that its author withheld. */
function* checkUser(context: unknown, path: string, uid: number | undefined): Iterable<Cause> {
  if (!isRecord(context)) return;
  const why = `games run as the user who ran \`regatta up\` (${uid}); remove this, or run Regatta as`;
  if (context.runAsUser !== undefined && context.runAsUser !== uid) {
    yield forbidden(`${path}.runAsUser`, `${why} that user`);
  }
  if (context.runAsNonRoot === true && uid === 0) {
    yield forbidden(`${path}.runAsNonRoot`, `${why} another user`);
  }
}

function* checkContainer(container: Container, path: string): Iterable<Cause> {
  if (container.volumeMounts?.length) yield forbidden(`${path}.volumeMounts`, NO_VOLUMES);
  if (container.volumeDevices?.length) yield forbidden(`${path}.volumeDevices`, NO_VOLUMES);
  if (container.envFrom?.length) yield forbidden(`${path}.envFrom`, NO_SOURCES);
  if (Object.keys(container.lifecycle ?? {}).length > 0) yield forbidden(`${path}.lifecycle`, NO_HOOKS);
  for (const [i, variable] of (container.env ?? []).entries()) {
    yield* checkVariable(variable, `${path}.env[${i}]`);
  }
}

export function* checkRunnable(
  { template }: GameServerSpec,
  path: string,
  { hasEngine = false, uid = process.getuid?.() } = {},
): Iterable<Cause> {
  const podPath = `${path}.template.spec`;
  const inContainers = needsEngine(template.spec);
  for (const list of ["initContainers", "containers"] as const) {
    for (const [i, container] of (template.spec[list] ?? []).entries()) {
      const at = `${podPath}.${list}[${i}]`;
      if (!hasEngine && !container.command?.length) yield required(`${at}.command`, NO_ENGINE);
      if (inContainers && !container.image)
        yield required(`${at}.image`, "where one container has no command, each needs an image");
      yield* checkContainer(container, at);
      if (!inContainers) yield* checkUser(container.securityContext, `${at}.securityContext`, uid);
    }
  }
  if (!inContainers) yield* checkUser(template.spec.securityContext, `${podPath}.securityContext`, uid);
}
