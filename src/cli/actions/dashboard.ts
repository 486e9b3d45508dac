import { setMaxListeners } from "node:events";
import { serveDashboard } from "../../dashboard/server.ts";
import type { ApiOptions } from "../options.ts";
import { connect, sourceFor } from "../session.ts";
import { print } from "../terminal.ts";

/** It runs for as long as the process. Resolves to the login link. */
export async function startDashboard(options: ApiOptions, port: number): Promise<string> {
  const session = await connect(options);
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  return serveDashboard({ ...sourceFor(session, signal), ...session }, port);
}

export async function dashboard(options: ApiOptions & { port: number }): Promise<void> {
  print(await startDashboard(options, options.port));
}
