import { Activity } from "../../control/activity.ts";
import { Mirror } from "../../control/mirror.ts";
import { reportNodes } from "../../disruption/node-report.ts";
import { GameServers, Nodes } from "../../resources/kinds.ts";
import { sleep, systemClock } from "../../support/clock.ts";
import { CommandError, Exit } from "../exit.ts";
import { LiveLine } from "../live-line.ts";
import type { ApiOptions } from "../options.ts";
import { connect, type Session, sourceFor } from "../session.ts";
import { labelOf, parseOneTarget } from "../targets.ts";
import { print } from "../terminal.ts";

export interface DrainOptions extends ApiOptions {
  undo?: boolean;
  wait: boolean;
  timeout?: number;
}

const REDRAW_MS = 250;

export async function drain(word: string, options: DrainOptions): Promise<void> {
  const { name } = parseOneTarget([word], [Nodes]);
  const session = await connect(options);
  await session.store.patch(Nodes, { name }, { spec: { unschedulable: options.undo ? null : true } });
  print(`${labelOf(Nodes, name)} ${options.undo ? "uncordoned" : "cordoned"}`);
  if (options.undo || !options.wait) return;
  await untilEmpty(session, name, Date.now() + (options.timeout ?? Infinity));
  print(`${labelOf(Nodes, name)} has no game servers left`);
}

async function untilEmpty(session: Session, name: string, deadline: number): Promise<void> {
  const done = new AbortController();
  const source = { ...sourceFor(session, done.signal), activity: new Activity(systemClock) };
  const [servers, nodes] = [
    new Mirror(source, GameServers),
    new Mirror(source, Nodes, { scope: { fieldSelector: `metadata.name=${name}` } }),
  ];
  const serversOn = servers.index(({ status }) => status.nodeName);
  const line = new LiveLine();
  try {
    await Promise.all([servers.synced, nodes.synced]);
    while (serversOn(name).size > 0) {
      const [report] = reportNodes([...nodes.values()], servers.values());
      if (!report) return;
      if (report.standing === "open") throw new Error(`${labelOf(Nodes, name)} was uncordoned`);
      const heldBy = report.heldBy || `${serversOn(name).size} stopping`;
      line.show(`${labelOf(Nodes, name)}  ${heldBy}`);
      if (Date.now() > deadline)
        throw new CommandError(Exit.timedOut, `it stays cordoned, and is not empty yet: ${heldBy}`);
      await sleep(systemClock, REDRAW_MS);
    }
  } finally {
    line.end();
    done.abort();
  }
}
