import type { IncomingMessage } from "node:http";
import { objectRoute } from "../../api-client/routes.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { Fleets, GameServers, Pods } from "../../resources/kinds.ts";
import { Label } from "../../resources/names.ts";
import { messageOf } from "../../support/log.ts";
import { usageError } from "../exit.ts";
import type { ApiOptions } from "../options.ts";
import { connect, type Session } from "../session.ts";
import { parseOneTarget } from "../targets.ts";
import { printable, tell } from "../terminal.ts";

export interface LogsOptions extends ApiOptions {
  container?: string;
  follow?: boolean;
  previous?: boolean;
  tail?: number;
}

/** Each one holds a connection. */
const FOLLOWED_MAX = 50;
/** A longer line is printed in pieces. */
const LINE_LENGTH_MAX = 64 * 1024;

export async function logs(words: string[], options: LogsOptions): Promise<void> {
  const { kind, name } = parseOneTarget(words, [GameServers, Fleets, Pods]);
  const session = await connect(options);
  const { store, namespace } = session;
  // A Pod has its server's name.
  if (kind !== Fleets) return copyLog(session, await store.get(GameServers, { namespace, name }), options);

  await store.get(Fleets, { namespace, name });
  const { items } = await store.list(GameServers, { namespace, labelSelector: `${Label.fleet}=${name}` });
  if (options.follow && items.length > FOLLOWED_MAX) {
    throw usageError(`--follow takes at most ${FOLLOWED_MAX} servers, and this fleet has ${items.length}`);
  }
  let failures = 0;
  const copy = (server: GameServer) =>
    copyLog(session, server, options, `${server.metadata.name}  `).catch((error: unknown) => {
      failures++;
      tell(`warning: ${server.metadata.name}: ${messageOf(error)}`);
    });
  if (options.follow) await Promise.all(items.map(copy));
  else for (const server of items) await copy(server);
  if (failures === items.length) throw new Error(`no server of fleet/${name} has a log to show`);
}

async function copyLog(
  { client }: Session,
  server: GameServer,
  options: LogsOptions,
  prefix = "",
): Promise<void> {
  const { container = server.spec.container, follow, previous, tail } = options;
  const response = await client.stream({
    ...objectRoute(Pods, server.metadata, "log"),
    query: { container, follow, previous, tailLines: tail },
    accept: "*/*",
  });
  for await (const lines of linesOf(response)) {
    const text = lines.map((line) => `${prefix}${printable(line)}\n`).join("");
    // Waiting for the write keeps a slow reader from filling memory.
    await new Promise((written) => process.stdout.write(text, written));
  }
}

async function* linesOf(response: IncomingMessage): AsyncIterable<string[]> {
  let unfinished = "";
  for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = (unfinished + chunk).split("\n");
    unfinished = (lines.at(-1)?.length ?? 0) > LINE_LENGTH_MAX ? "" : (lines.pop() ?? "");
    yield lines;
  }
  if (unfinished) yield [unfinished];
}
