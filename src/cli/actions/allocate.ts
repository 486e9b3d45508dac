import { collectionRoute } from "../../api-client/routes.ts";
import { REQUEST_TIMEOUT_MS } from "../../api-client/client.ts";
import { parseLabelSelector } from "../../control/selectors.ts";
import type { Allocated, AllocationSpec, GameServerAllocation } from "../../resources/allocation.ts";
import { ApiError } from "../../resources/api-error.ts";
import { Allocations, Fleets, typeOf } from "../../resources/kinds.ts";
import type { StringMap } from "../../resources/meta.ts";
import { Label } from "../../resources/names.ts";
import type { Scheduling } from "../../resources/schema.ts";
import { parseDuration } from "../../support/duration.ts";
import { CommandError, Exit, usageError } from "../exit.ts";
import { readManifests } from "../manifests/files.ts";
import { Findings } from "../manifests/findings.ts";
import { checkShape, type Shaped } from "../manifests/shape.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, printData } from "../output.ts";
import { connect } from "../session.ts";
import { parseOneTarget } from "../targets.ts";
import { print, tell } from "../terminal.ts";

export interface AllocateOptions extends ApiOptions, OutputOptions {
  filename?: string;
  fleet?: string;
  selector?: string;
  scheduling?: Scheduling;
  label?: StringMap;
  annotation?: StringMap;
  idempotencyKey?: string;
  wait?: number;
}

type Request = Pick<GameServerAllocation, "metadata"> & { spec?: Partial<AllocationSpec> };

const NOTHING_ALLOCATED = "nothing was allocated";

export async function allocate(words: string[], options: AllocateOptions): Promise<void> {
  if (words.length > 0 && (options.filename ?? options.fleet) !== undefined) {
    throw usageError("give a fleet's name, --fleet or --filename, but only one");
  }
  const findings = new Findings();
  const manifest = options.filename === undefined ? undefined : await readRequest(options.filename, findings);
  const request = withOptions(
    manifest ? { ...(manifest.object as Request), metadata: manifest.metadata } : requestFor(words, options),
    options,
  );
  const session = await connect(options);
  const namespace = options.namespace ?? (request.metadata.namespace || session.namespace);
  const waitMs = parseDuration(request.spec?.metadata?.annotations?.["regatta/wait"] ?? "0") ?? 0;

  const reply = await session.client
    .request<Required<GameServerAllocation>>({
      ...collectionRoute(Allocations, namespace),
      method: "POST",
      body: { ...typeOf(Allocations), ...request, metadata: { ...request.metadata, namespace } },
      timeoutMs: REQUEST_TIMEOUT_MS + waitMs,
    })
    .catch((error: unknown) => {
      if (manifest && error instanceof ApiError) {
        for (const { field, message } of error.details?.causes ?? [])
          findings.error(manifest, field, message);
        findings.settle(NOTHING_ALLOCATED);
      }
      throw error;
    });

  const { status } = reply;
  if (isDataFormat(options.output)) printData(reply, options.output);
  if (status.state !== "Allocated") {
    throw new CommandError(Exit.noMatch, `${status.state}: ${status.message || "no server matches"}`);
  }
  if (options.output === "name") print(`gameserver/${status.gameServerName}`);
  else if (!options.output) announce(status);
}

async function readRequest(path: string, findings: Findings): Promise<Shaped> {
  const shaped = (await readManifests([path], findings)).map((manifest) => checkShape(manifest, findings));
  findings.settle(NOTHING_ALLOCATED);
  const requests = shaped.filter(({ kind }) => kind === Allocations);
  if (requests.length === 1 && requests[0]) return requests[0];
  throw new Error(`${path} must hold one ${Allocations.kind}, not ${requests.length}`);
}

function requestFor(
  words: string[],
  { fleet, selector, scheduling, label, annotation }: AllocateOptions,
): Request {
  const fleetName = words.length > 0 ? parseOneTarget(words, [Fleets]).name : fleet;
  const matchLabels = fleetName === undefined ? undefined : { [Label.fleet]: fleetName };
  const matchExpressions = selector === undefined ? undefined : parseLabelSelector(selector);
  const selectors = [{ gameServerState: "Ready" as const, matchLabels, matchExpressions }];
  return {
    metadata: {},
    spec: { selectors, scheduling, metadata: { labels: label, annotations: annotation } },
  };
}

function withOptions(request: Request, { idempotencyKey, wait }: AllocateOptions): Request {
  const annotations = {
    ...(idempotencyKey !== undefined && { "regatta/idempotency-key": idempotencyKey }),
    ...(wait !== undefined && { "regatta/wait": `${wait}ms` }),
  };
  const metadata = { ...request.spec?.metadata };
  metadata.annotations = { ...metadata.annotations, ...annotations };
  return { ...request, spec: { ...request.spec, metadata } };
}

/** Only the address goes to standard output, so that `$(regatta allocate)` is something to connect to. */
function announce({ gameServerName, address = "", ports }: Allocated): void {
  const named =
    (ports?.length ?? 0) > 1 ? ports?.map(({ name, port }) => `${name || "port"} ${port}`) : undefined;
  tell(`gameserver/${gameServerName} allocated${named ? ` (${named.join(", ")})` : ""}`);
  const host = address.includes(":") ? `[${address}]` : address;
  print(ports?.[0] ? `${host}:${ports[0].port}` : address);
}
