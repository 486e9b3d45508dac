import type { Kind } from "../resources/kinds.ts";
import { keyOf, type KubeObject, type Ref } from "../resources/meta.ts";
import type { Activity } from "./activity.ts";
import type { Source } from "./follow.ts";
import { Mirror } from "./mirror.ts";

/** One named object, followed. It needs rights to that name alone. */
export class Watched<T extends KubeObject> extends Mirror<T> {
  constructor(
    source: Source & { activity: Activity },
    kind: Kind<T>,
    readonly ref: Ref,
  ) {
    super(source, kind, { scope: { namespace: ref.namespace, fieldSelector: `metadata.name=${ref.name}` } });
  }

  get current(): T | undefined {
    return this.get(keyOf(this.ref));
  }
}
