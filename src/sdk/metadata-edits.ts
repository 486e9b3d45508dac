import { ANNOTATIONS_BYTES_MAX, keyFault, labelValueFault } from "../resources/labels.ts";
import { type StringMap, withMetadata } from "../resources/meta.ts";
import { SDK_KEY_PREFIX } from "../resources/names.ts";
import { Code, RpcError } from "../rpc/status.ts";
import type { Edit } from "./pending-edits.ts";

export const KEYS_MAX = 1000;
/** Short of Kubernetes' limit, so that an allocation can still add its own. */
export const METADATA_BYTES_MAX = ANNOTATIONS_BYTES_MAX - 8 * 1024;

type Field = "labels" | "annotations";

export function setMetadata(field: Field, key: string, value: string): Edit {
  const storedKey = SDK_KEY_PREFIX + key;
  const badKey = keyFault(storedKey);
  if (badKey) throw new RpcError(Code.InvalidArgument, `invalid key "${storedKey}": ${badKey}`);
  const badValue = field === "labels" && labelValueFault(value);
  if (badValue) throw new RpcError(Code.InvalidArgument, `invalid value for label "${key}": ${badValue}`);

  return (server, isPromised) => {
    const changed = withMetadata(server, { [field]: { [storedKey]: value } });
    if (!isPromised) checkSize(field, changed.metadata[field]);
    return changed;
  };
}

function checkSize(field: Field, map: StringMap = {}): void {
  const entries = Object.entries(map);
  const bytes = entries.reduce((sum, [key, value]) => sum + key.length + Buffer.byteLength(value), 0);
  if (entries.length <= KEYS_MAX && bytes <= METADATA_BYTES_MAX) return;
  const limits = `${KEYS_MAX} keys and ${METADATA_BYTES_MAX} bytes`;
  throw new RpcError(Code.InvalidArgument, `a server's ${field} are limited to ${limits}`);
}
