import type { Context } from "../../control/context.ts";
import { Mirror } from "../../control/mirror.ts";
import { revisit, SETTLED, WorkQueue } from "../../control/work-queue.ts";
import type { Lease } from "../../resources/core.ts";
import { Leases } from "../../resources/kinds.ts";
import { keyOf } from "../../resources/meta.ts";
import { Code, RpcError } from "../../rpc/status.ts";
import { KEY_LABEL } from "./key-record.ts";

/** A key holds for at least this long after its allocation. */
export const KEY_LIFETIME_MS = 10 * 60_000;
export const KEYS_MAX = 100_000;

const withoutContent = (lease: Lease): Lease => ({
  ...lease,
  metadata: { ...lease.metadata, annotations: undefined, labels: undefined, managedFields: undefined },
});

/** For `context.shared`: deletes the records of keys that have run out, and bounds the rest. */
export function keyExpiry(context: Context): { requireRoom(): void } {
  const records = new Mirror(context, Leases, { scope: { labelSelector: KEY_LABEL }, trim: withoutContent });
  const remainingMs = ({ spec }: Lease) =>
    Date.parse(spec?.renewTime ?? "") + KEY_LIFETIME_MS - context.clock.now() || 0;
  const queue = new WorkQueue(context, {
    name: "idempotency-keys",
    concurrency: 8,
    async reconcile(key) {
      const record = records.get(key);
      if (record && remainingMs(record) > 0) return revisit(remainingMs(record));
      if (record)
        await records.delete(record, { preconditions: { resourceVersion: record.metadata.resourceVersion } });
      return SETTLED;
    },
  });
  records.subscribe((_before, after) => after && queue.addAfter(keyOf(after.metadata), remainingMs(after)));
  return {
    requireRoom() {
      if (records.size >= KEYS_MAX)
        throw new RpcError(Code.Unavailable, `${KEYS_MAX} idempotency keys are already held`);
    },
  };
}
