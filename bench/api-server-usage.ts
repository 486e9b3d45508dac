// What an installation has cost the API server, from that server's own metrics.

export interface ApiServerUsage {
  /** By controllers and sidecars, refused ones included. The scheduler's and the kubelet's are left out. */
  writes: number;
  /** The part of `writes` that made Events. */
  eventWrites: number;
  /** The disruption controller reads every server's scale after Pods have changed, for some seconds. */
  scaleReads: number;
  cpuMs: number;
}

const REQUESTS = /^apiserver_request_total\{(.*)\} (\S+)$/gm;
const LABEL = /(\w+)="([^"]*)"/g;
const WRITING_VERBS = new Set(["POST", "PUT", "PATCH", "APPLY", "DELETE"]);

function isOwnWrite({
  verb = "",
  group,
  resource,
  subresource,
}: Record<string, string | undefined>): boolean {
  if (!WRITING_VERBS.has(verb)) return false;
  if (group === "agones.dev") return true;
  // The scheduler's Events are in the group events.k8s.io; bindings and Pod status are subresources.
  return group === "" && !subresource && (resource === "pods" || resource === "events");
}

export function parseApiServerUsage(metrics: string): ApiServerUsage {
  const cpuSeconds = /^process_cpu_seconds_total (\S+)$/m.exec(metrics)?.[1];
  const usage = { writes: 0, eventWrites: 0, scaleReads: 0, cpuMs: Number(cpuSeconds) * 1000 };
  for (const [, labelText = "", count] of metrics.matchAll(REQUESTS)) {
    const labels = Object.fromEntries(
      [...labelText.matchAll(LABEL)].map(([, name = "", value]) => [name, value]),
    );
    if (labels.subresource === "scale" && labels.verb === "GET") usage.scaleReads += Number(count);
    if (!isOwnWrite(labels)) continue;
    usage.writes += Number(count);
    if (labels.resource === "events") usage.eventWrites += Number(count);
  }
  return usage;
}
