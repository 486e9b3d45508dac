import { objectRoute } from "../../api-client/routes.ts";
import { ApiError } from "../../resources/api-error.ts";
import { FleetAutoscalers, Fleets } from "../../resources/kinds.ts";
import { usageError } from "../exit.ts";
import { showFilling } from "../fill.ts";
import { type ApiOptions, type OutputOptions, type WaitOptions, wholeNumber } from "../options.ts";
import { isDataFormat, printData, withoutManagedFields } from "../output.ts";
import { connect, type Session } from "../session.ts";
import { labelOf, parseOneTarget } from "../targets.ts";
import { print, tell } from "../terminal.ts";

export interface ScaleOptions extends ApiOptions, OutputOptions, WaitOptions {
  replicas?: number;
}

export async function scale(words: string[], options: ScaleOptions): Promise<void> {
  const last = words.at(-1) ?? "";
  if (options.replicas === undefined && (words.length < 2 || !/^\d{1,9}$/.test(last))) {
    throw usageError("say how many servers, as in `regatta scale guess 10`");
  }
  const replicas = options.replicas ?? wholeNumber(last);
  const { name } = parseOneTarget(options.replicas === undefined ? words.slice(0, -1) : words, [Fleets]);
  const session = await connect(options);
  const ref = { namespace: session.namespace, name };

  await session.client.request({
    ...objectRoute(Fleets, ref, "scale"),
    method: "PATCH",
    body: { spec: { replicas } },
  });
  const fleet = await session.store.get(Fleets, ref);
  if (isDataFormat(options.output)) printData(withoutManagedFields(fleet), options.output);
  else print(`${labelOf(Fleets, name)} scaled to ${replicas}`);
  await warnOfAutoscalers(session, name);
  await showFilling(session, [fleet], options);
}

async function warnOfAutoscalers({ store, namespace }: Session, fleetName: string): Promise<void> {
  const listing = await store.list(FleetAutoscalers, { namespace }).catch((error: unknown) => {
    // The right to scale does not bring the right to see autoscalers.
    if (!(error instanceof ApiError && error.code === 403)) throw error;
  });
  for (const { metadata, spec } of listing?.items ?? []) {
    if (spec.fleetName !== fleetName) continue;
    tell(`warning: ${labelOf(FleetAutoscalers, metadata.name)} sizes this fleet, and may change it back`);
  }
}
