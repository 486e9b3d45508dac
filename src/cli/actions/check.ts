import { type Gates, parseGates } from "../../resources/gates.ts";
import { messageOf } from "../../support/log.ts";
import { Exit, usageError } from "../exit.ts";
import { checkManifests } from "../manifests/check.ts";
import { readManifests } from "../manifests/files.ts";
import { Findings, formatFinding } from "../manifests/findings.ts";
import type { OutputOptions } from "../options.ts";
import { isDataFormat, printData } from "../output.ts";
import { plural, print, tell } from "../terminal.ts";

export interface CheckOptions extends OutputOptions {
  strict?: boolean;
  featureGates?: string;
}

export async function check(paths: string[], options: CheckOptions): Promise<void> {
  const findings = new Findings();
  const gates = gatesOf(options);
  const manifests = await readManifests(paths, findings);
  const checked = checkManifests(manifests, gates, findings);
  const [errors, warnings] = [findings.count("error"), findings.count("warning")];
  // A wrong path in a CI job must not pass for ever.
  if (manifests.length + errors === 0) throw new Error(`there are no objects in ${paths.join(", ")}`);

  if (isDataFormat(options.output)) printData(findings.all, options.output);
  else for (const finding of findings.all) print(formatFinding(finding));
  tell(
    `${plural(checked.length, "object")} checked: ${plural(errors, "error")}, ${plural(warnings, "warning")}`,
  );
  if (errors > 0 || (options.strict && warnings > 0)) process.exitCode = Exit.failed;
}

function gatesOf({ featureGates }: CheckOptions): Gates {
  try {
    return parseGates(featureGates);
  } catch (error) {
    throw usageError(`--feature-gates: ${messageOf(error)}`);
  }
}
