// The last lines of failed games. They are kept in the installation's own namespace, away from the records, so
// that they can be shown only to those who may read Pod logs.
import type { Store } from "../control/store.ts";
import { ApiError, ignoreNotFound } from "../resources/api-error.ts";
import type { ContainerStatus } from "../resources/core.ts";
import { Allocations, defineKind, Secrets, typeOf } from "../resources/kinds.ts";
import type { KubeObject, Ref } from "../resources/meta.ts";

/** Served beside GameServerAllocation, and named by the server's uid. */
export const LastLogs = defineKind<KubeObject & { text: string }>(Allocations.apiVersion, "LastLog");

export const LOG_LINES = 30;
export const LOG_BYTES = 2048;
export const LOGS_KEPT = 200;
export const LOGS_SECRET = "regatta-last-logs";

export interface LastLog {
  namespace: string;
  uid: string;
  text: string;
}

/** Then the run that failed is the previous one. */
export function hasBeenRestarted(status: ContainerStatus | undefined): boolean {
  return status?.state?.running !== undefined && status.lastState?.terminated !== undefined;
}

export async function storeLogs(store: Store, home: string, logs: LastLog[], now: number): Promise<void> {
  const ref = { namespace: home, name: LOGS_SECRET };
  const known = await store.get(Secrets, ref).catch(ignoreNotFound);
  const added = logs.map(({ namespace, uid, text }) => [
    `${now}.${namespace}.${uid}`,
    Buffer.from(text).subarray(-LOG_BYTES).toString("base64"),
  ]);
  const entries = [
    ...Object.entries(known?.data ?? {}).sort(([a], [b]) => Number.parseInt(a) - Number.parseInt(b)),
    ...added,
  ];
  const data = Object.fromEntries(entries.slice(-LOGS_KEPT)) as Record<string, string>;
  await (known
    ? store.update(Secrets, { ...known, data })
    : store.create(Secrets, { ...typeOf(Secrets), metadata: ref, data }));
}

/** The caller has checked that whoever asks may read Pod logs in `ref.namespace`. */
export async function readLastLog(store: Store, home: string, { namespace, name }: Ref): Promise<object> {
  const secret = await store.get(Secrets, { namespace: home, name: LOGS_SECRET }).catch(ignoreNotFound);
  const [, base64] =
    Object.entries(secret?.data ?? {}).find(([key]) => key.endsWith(`.${namespace}.${name}`)) ?? [];
  if (base64 === undefined) throw new ApiError(404, "NotFound", "no log is kept for that server");
  return {
    ...typeOf(LastLogs),
    metadata: { namespace, name },
    text: Buffer.from(base64, "base64").toString(),
  };
}
