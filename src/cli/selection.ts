import type { Scope } from "../control/store.ts";
import type { KubeObject } from "../resources/meta.ts";
import { usageError } from "./exit.ts";
import type { Session } from "./session.ts";
import type { Target } from "./targets.ts";

export interface SelectOptions {
  selector?: string;
  fieldSelector?: string;
  allNamespaces?: boolean;
}

export function scopeOf({ namespace }: Session, { name }: Target, options: SelectOptions): Scope {
  const { selector, fieldSelector, allNamespaces } = options;
  if (name === undefined) {
    return { namespace: allNamespaces ? undefined : namespace, labelSelector: selector, fieldSelector };
  }
  if (selector !== undefined || fieldSelector !== undefined || allNamespaces) {
    throw usageError("give names, or selectors and --all-namespaces, but not both");
  }
  return { namespace, fieldSelector: `metadata.name=${name}` };
}

/** The named object, which must exist, or all that the options select. */
export async function select(
  session: Session,
  target: Target,
  options: SelectOptions,
): Promise<KubeObject[]> {
  const { kind, name } = target;
  const scope = scopeOf(session, target, options);
  if (name === undefined) return (await session.store.list(kind, scope)).items;
  return [await session.store.get(kind, { namespace: session.namespace, name })];
}
