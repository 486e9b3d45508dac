import { X509Certificate } from "node:crypto";
import { SecretName } from "../../kubernetes/certificates/secrets.ts";
import { collectionRoute } from "../../api-client/routes.ts";
import { ignoreNotFound } from "../../resources/api-error.ts";
import { Allocations, defineKind, Fleets, Secrets, typeOf } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/meta.ts";
import { formatAge } from "../../support/duration.ts";
import { messageOf } from "../../support/log.ts";
import { type Check, fault, note, ok } from "./finding.ts";

const EXPIRY_WARNING_MS = 30 * 86_400_000;
const BUDGET = "agones-gameserver-safe-to-evict-false";
const Budgets = defineKind<KubeObject>("policy/v1", "PodDisruptionBudget");
const Accounts = defineKind<KubeObject>("v1", "ServiceAccount");
const Policies = defineKind<KubeObject>(
  "admissionregistration.k8s.io/v1",
  "ValidatingAdmissionPolicyBinding",
  { namespaced: false },
);

export const certificates: Check = async function* ({ store, systemNamespace, gameNamespaces }) {
  const refs = [
    ...[SecretName.internal, SecretName.allocator].map((name) => ({ namespace: systemNamespace, name })),
    ...gameNamespaces.map((namespace) => ({ namespace, name: SecretName.client })),
  ];
  for (const ref of refs) {
    const data = (await store.get(Secrets, ref).catch(ignoreNotFound))?.data?.["tls.crt"];
    if (data === undefined) continue;
    const leftMs = Date.parse(new X509Certificate(Buffer.from(data, "base64")).validTo) - Date.now();
    const name = `${ref.namespace}/${ref.name}`;
    if (leftMs <= 0) yield fault(`${name} has expired`);
    else yield (leftMs < EXPIRY_WARNING_MS ? note : ok)(`${name} is valid for ${formatAge(leftMs)}`);
  }
};

export const webhooks: Check = async function* ({ client, namespace }) {
  const template = { spec: { template: { spec: { containers: [{ name: "game", image: "game" }] } } } };
  const body = { ...typeOf(Fleets), metadata: { generateName: "doctor-" }, spec: { template } };
  const request = {
    ...collectionRoute(Fleets, namespace),
    method: "POST",
    query: { dryRun: "All" },
    body,
  } as const;
  yield await client.request<{ spec: { strategy?: object } }>(request).then(
    ({ spec }) => (spec.strategy ? ok("admission answers") : fault("no webhook gives a Fleet its defaults")),
    (error) => fault(`admission fails: ${messageOf(error)}`),
  );
  // Not a dry run, which on Agones would really allocate.
  yield await client.request({ path: `/apis/${Allocations.apiVersion}` }).then(
    () => ok("the allocation API answers"),
    (error) => fault(`the allocation API fails: ${messageOf(error)}`),
  );
};

export const budgets: Check = async function* ({ store, gameNamespaces }) {
  for (const namespace of gameNamespaces) {
    const budget = await store.get(Budgets, { namespace, name: BUDGET }).catch(ignoreNotFound);
    yield budget
      ? ok(`matches in ${namespace} are protected from eviction`)
      : fault(`nothing protects matches in ${namespace} from eviction; add it to gameservers.namespaces`);
  }
};

export const rights: Check = async function* ({ store, client, gameNamespaces, settings, product }) {
  const name = settings.sidecar.serviceAccount;
  for (const namespace of gameNamespaces) {
    const user = `system:serviceaccount:${namespace}:${name}`;
    const spec = {
      user,
      resourceAttributes: { namespace, group: "agones.dev", resource: "gameservers", verb: "patch" },
    };
    const { status } = await client.request<{ status: { allowed: boolean } }>({
      method: "POST",
      path: "/apis/authorization.k8s.io/v1/subjectaccessreviews",
      body: { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview", spec },
    });
    const account = await store.get(Accounts, { namespace, name }).catch(ignoreNotFound);
    yield account && status.allowed
      ? ok(`${namespace}/${name} may update its GameServer`)
      : fault(
          `${namespace}/${name} is missing or lacks its rights; add the namespace to gameservers.namespaces`,
        );
  }
  if (product === "Regatta" && !(await store.get(Policies, { name: "regatta-sdk" }).catch(ignoreNotFound))) {
    yield note(`${name} may change every GameServer in its namespace; see regatta.restrictSdkAccount`);
  }
};
