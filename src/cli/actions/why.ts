import { LastLogs } from "../../postmortems/last-logs.ts";
import { type PostMortem, readPostMortems } from "../../postmortems/record.ts";
import { ApiError, ignoreNotFound } from "../../resources/api-error.ts";
import type { Fleet } from "../../resources/fleet.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { FleetAutoscalers, Fleets, GameServers } from "../../resources/kinds.ts";
import { Annotation } from "../../resources/names.ts";
import { isLive, type State } from "../../resources/states.ts";
import { formatAge } from "../../support/duration.ts";
import { progressLine, progressOf } from "../fleet-progress.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, printData } from "../output.ts";
import { connect, type Session } from "../session.ts";
import { oneLine } from "../table.ts";
import { labelOf, parseOneTarget } from "../targets.ts";
import { print } from "../terminal.ts";

interface Explanation {
  summary: string;
  details: string[];
  /** The server's own ending, or a fleet's latest ones. */
  endings: PostMortem[];
  log?: string;
}

const ENDINGS_SHOWN = 5;

const MEANINGS: Partial<Record<State, string>> = {
  PortAllocation: "It waits for its ports.",
  Creating: "It waits for its Pod to be created and placed.",
  Starting: "Its Pod waits for a node.",
  Scheduled: "It is placed, and its game has not called Ready() yet.",
  RequestReady: "Its game has called Ready(), and the controller has yet to confirm that.",
  Ready: "It waits for a match.",
};

const ago = (time: string) => `${formatAge(Date.now() - Date.parse(time))} ago`;

export async function why(word: string, options: ApiOptions & OutputOptions): Promise<void> {
  const { kind, name } = parseOneTarget([word], [GameServers, Fleets]);
  const session = await connect(options);
  const { store, namespace } = session;
  const [server, fleet, records] = await Promise.all([
    kind === GameServers ? store.get(GameServers, { namespace, name }).catch(ignoreNotFound) : undefined,
    kind === Fleets || !word.includes("/")
      ? store.get(Fleets, { namespace, name }).catch(ignoreNotFound)
      : undefined,
    readPostMortems(store, namespace).catch((error) => ifForbidden(error, [])),
  ]);
  const record = records.find((each) => each.name === name && (!server || each.uid === server.metadata.uid));
  let explanation: Explanation;
  if (server && !record) explanation = explainLiving(server);
  else if (fleet && !server) explanation = await explainFleet(session, fleet, records);
  else if (record)
    explanation = await withLog(session, {
      summary: `${labelOf(GameServers, name)} ${endingOf(record)}`,
      details: [],
      endings: [record],
    });
  else throw new Error(`namespace ${namespace} has no server or fleet named ${name}, and no record of one`);

  if (isDataFormat(options.output)) return printData(explanation, options.output);
  const { summary, details, log } = explanation;
  const logLines =
    log
      ?.trimEnd()
      .split("\n")
      .map((line) => `  | ${line}`) ?? [];
  print([oneLine(summary), ...details.map((line) => `  ${oneLine(line)}`), ...logLines].join("\n"));
}

function endingOf({ cause, details, lastState, endedAt, node }: PostMortem): string {
  const during = lastState === "Allocated" ? "with a match in play" : `while ${lastState}`;
  return `ended ${ago(endedAt)}${node ? ` on ${node}` : ""}, ${during}. ${cause}${details && `: ${details}`}`;
}

function explainLiving(server: GameServer): Explanation {
  const { name, annotations = {} } = server.metadata;
  const { state, nodeName, reservedUntil } = server.status;
  const allocatedAt = annotations[Annotation.lastAllocated];
  const details = [
    annotations[Annotation.endCause] ??
      annotations[Annotation.waitingFor] ??
      (isLive(server) && MEANINGS[state]),
    server.metadata.deletionTimestamp && "It is being deleted, and waits for its Pod to end.",
    state === "Allocated" && allocatedAt && `It was last allocated ${ago(allocatedAt)}.`,
    state === "Reserved" && `Its game has reserved it${reservedUntil ? ` until ${reservedUntil}` : ""}.`,
    annotations[Annotation.podEnding] && "Its Pod is being deleted, so it takes no more players.",
    annotations[Annotation.draining] && "Its node is being drained, and waits for it.",
  ].filter((line) => typeof line === "string");
  return {
    summary: `${labelOf(GameServers, name)} is ${state}${nodeName ? ` on ${nodeName}` : ""}.`,
    details,
    endings: [],
  };
}

async function explainFleet(session: Session, fleet: Fleet, records: PostMortem[]): Promise<Explanation> {
  const { name, namespace } = fleet.metadata;
  const progress = progressOf(fleet);
  const autoscalers = await session.store
    .list(FleetAutoscalers, { namespace })
    .catch((error) => ifForbidden(error, { items: [] }));
  const own = records.filter((record) => record.fleet === name);
  const failures = own.filter(({ isFailure }) => isFailure);
  const endings = (failures.length > 0 && !progress.isFilled ? failures : own).slice(0, ENDINGS_SHOWN);
  const details = [
    ...autoscalers.items
      .filter(({ spec }) => spec.fleetName === name)
      .map(
        ({ metadata, status }) =>
          `${labelOf(FleetAutoscalers, metadata.name)}: ${status?.reason ?? "it has not answered yet"}`,
      ),
    ...endings.map((record) => `${record.name} ${endingOf(record)}`),
  ];
  const summary = `${labelOf(Fleets, name)} is ${progress.isFilled ? "at" : "not at"} its size: ${progressLine(progress, false)}`;
  return progress.isFilled ? { summary, details, endings } : withLog(session, { summary, details, endings });
}

async function withLog({ store, namespace }: Session, explanation: Explanation): Promise<Explanation> {
  const [latest] = explanation.endings;
  if (!latest?.isFailure) return explanation;
  const text = await store.get(LastLogs, { namespace, name: latest.uid }).then(
    (log) => log.text,
    (error) =>
      error instanceof ApiError && error.code === 404
        ? undefined
        : ifForbidden(error, "(only those who may read Pod logs see its log)"),
  );
  return { ...explanation, log: text };
}

/** The right to see a server does not bring the right to see all that explains it. */
function ifForbidden<T>(error: unknown, instead: T): T {
  if (error instanceof ApiError && error.code === 403) return instead;
  throw error;
}
