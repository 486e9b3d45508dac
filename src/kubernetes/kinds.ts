// The kinds that only the roles on Kubernetes deal with.
import type { PodTemplate } from "../resources/core.ts";
import { defineKind } from "../resources/kinds.ts";
import type { KubeObject, StringMap } from "../resources/meta.ts";

export interface WebhookConfiguration extends KubeObject {
  webhooks?: { clientConfig: { caBundle?: string } }[];
}

export interface ApiService extends KubeObject {
  spec: { caBundle?: string };
}

export interface Service extends KubeObject {
  spec: { clusterIPs?: string[] };
  status?: { loadBalancer?: { ingress?: { ip?: string; hostname?: string }[] } };
}

export interface ConfigMap extends KubeObject {
  data?: StringMap;
}

const ADMISSION = "admissionregistration.k8s.io/v1";
const clusterWide = { namespaced: false };

export const MutatingWebhooks = defineKind<WebhookConfiguration>(
  ADMISSION,
  "MutatingWebhookConfiguration",
  clusterWide,
);
export const ValidatingWebhooks = defineKind<WebhookConfiguration>(
  ADMISSION,
  "ValidatingWebhookConfiguration",
  clusterWide,
);
export const ApiServices = defineKind<ApiService>("apiregistration.k8s.io/v1", "APIService", clusterWide);
export const Services = defineKind<Service>("v1", "Service");
export const ConfigMaps = defineKind<ConfigMap>("v1", "ConfigMap");
export const Deployments = defineKind<KubeObject & { spec: { template: PodTemplate } }>(
  "apps/v1",
  "Deployment",
);
