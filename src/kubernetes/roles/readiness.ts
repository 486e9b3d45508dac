import type { Context } from "../../control/context.ts";
import { Mirror } from "../../control/mirror.ts";
import { Pods } from "../../resources/kinds.ts";
import { isDeleting } from "../../resources/meta.ts";

/** Resolves once one of Regatta's Pods that `selector` picks is ready for the API server's calls. */
export function untilServing(context: Context, namespace: string, selector: string): Promise<void> {
  const labelSelector = `regatta/serves-api=true,${selector}`;
  return new Promise((resolve) => {
    new Mirror(context, Pods, { scope: { namespace, labelSelector } }).subscribe((_before, pod) => {
      const isReady = pod?.status?.conditions?.some(
        ({ type, status }) => type === "Ready" && status === "True",
      );
      if (pod && isReady && !isDeleting(pod)) resolve();
    });
  });
}
