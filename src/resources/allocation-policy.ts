import type { KubeObject } from "./meta.ts";
import { array, int32, int64, nullable, object, optional, type Static, string } from "./schema.ts";

export const AllocationPolicySpecSchema = object({
  priority: int32({ minimum: 0, description: "Lower goes first." }),
  weight: int64({
    minimum: 0,
    description: "The share of requests among clusters of one priority. 0 means never.",
  }),
  connectionInfo: optional(
    object({
      clusterName: optional(string({ description: "Policies with the same name are one cluster." })),
      namespace: string({ description: "The namespace to allocate from in that cluster." }),
      allocationEndpoints: optional(
        nullable(
          array(string(), { minItems: 1, description: "`host` or `host:port`. Absent means this cluster." }),
        ),
      ),
      secretName: optional(
        string({ description: "A Secret with `tls.crt`, `tls.key` and optionally `ca.crt`." }),
      ),
      serverCa: optional(
        nullable(string({ format: "byte", description: "Base64 PEM of the roots to trust." })),
      ),
    }),
  ),
});

export interface AllocationPolicy extends KubeObject {
  spec: Static<typeof AllocationPolicySpecSchema>;
}
