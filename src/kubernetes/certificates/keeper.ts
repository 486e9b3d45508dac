// Makes the installation's certificates and renews them. Every controller replica does so, each write guarded.
// A certificate that somebody else issued is never touched.
import type { Context } from "../../control/context.ts";
import type { Mirror } from "../../control/mirror.ts";
import { Watched } from "../../control/watched.ts";
import { revisit, WorkQueue } from "../../control/work-queue.ts";
import type { KubeObject } from "../../resources/meta.ts";
import type { Subject } from "../../support/certificates.ts";
import {
  type Authority,
  isFrom,
  keptAuthority,
  keptCertificate,
  trustBundle,
} from "../../support/renewal.ts";
import type { Config } from "../config.ts";
import { ApiServices, MutatingWebhooks, Services, ValidatingWebhooks } from "../kinds.ts";
import { apiHost, pairTexts, SecretName, WatchedSecret } from "./secrets.ts";
import { ownApiCertificate } from "./serving.ts";

const CHECK_INTERVAL_MS = 3_600_000;
const INJECT_ANNOTATION = "regatta/inject-ca";

export function keepCertificates(context: Context, config: Config, namespace: string): void {
  keepInternalCertificates(context, config, namespace);
  const { makesServerCertificate, makesClientCertificates } = config.allocator;
  if (makesServerCertificate || makesClientCertificates) keepAllocator(context, config, namespace);
}

const secretsIn =
  (context: Context, home: string) =>
  (name: string, namespace = home) =>
    new WatchedSecret(context, { namespace, name });

/** Runs `chore` whenever one of `inputs` changes, and hourly. */
function keep(
  context: Context,
  name: string,
  inputs: Pick<Mirror<KubeObject>, "synced" | "subscribe">[],
  chore: () => Promise<void>,
) {
  const queue = new WorkQueue(context, {
    name,
    concurrency: 1,
    reconcile: () => chore().then(() => revisit(CHECK_INTERVAL_MS)),
  });
  void Promise.all(inputs.map(({ synced }) => synced)).then(() => {
    for (const input of inputs) input.subscribe(() => queue.add("all"));
    queue.add("all");
  });
}

async function authorityIn(secret: WatchedSecret, now: number): Promise<Authority> {
  const pair = secret.pair();
  const authority = await keptAuthority(
    secret.ref.name,
    pair && { ...pair, previous: secret.texts["previous.crt"] || undefined },
    now,
  );
  await secret.put({
    ...pairTexts(authority),
    ...(authority.previous && { "previous.crt": authority.previous }),
  });
  return authority;
}

/** What the API server is shown, and the roots that it is told to trust. */
export function keepInternalCertificates(context: Context, config: Config, namespace: string): void {
  const secret = secretsIn(context, namespace);
  const [authoritySecret, serving] = [secret(SecretName.internalAuthority), secret(SecretName.internal)];
  const own = config.ownApiSecret && secret(config.ownApiSecret.name);
  const webhooks = [
    new Watched(context, MutatingWebhooks, { name: "agones-mutation-webhook" }),
    new Watched(context, MutatingWebhooks, { name: "zzz-agones-mutation-webhook" }),
    new Watched(context, ValidatingWebhooks, { name: "agones-validation-webhook" }),
  ];
  const apiService = new Watched(context, ApiServices, { name: "v1.allocation.agones.dev" });
  const subject: Subject = { name: "regatta", usages: ["server", "client"], hosts: [apiHost(namespace)] };

  keep(
    context,
    "internal-certificates",
    [authoritySecret, serving, apiService, ...webhooks, ...(own ? [own] : [])],
    async () => {
      const now = context.clock.now();
      const authority = await authorityIn(authoritySecret, now);
      const pair = await keptCertificate(authority, subject, serving.pair(), now);
      await serving.put({ ...pairTexts(pair), "ca.crt": trustBundle(authority) });

      const roots = own
        ? (own.texts["ca.crt"] ?? ownApiCertificate(own, config)?.cert)
        : trustBundle(authority);
      if (!roots) return;
      const caBundle = Buffer.from(roots).toString("base64");
      const isOurs = (object: KubeObject) => object.metadata.annotations?.[INJECT_ANNOTATION] === "true";
      for (const watched of webhooks) {
        const { current } = watched;
        if (
          !current ||
          !isOurs(current) ||
          current.webhooks?.every(({ clientConfig }) => clientConfig.caBundle === caBundle)
        )
          continue;
        const hooks = current.webhooks?.map((hook) => ({
          ...hook,
          clientConfig: { ...hook.clientConfig, caBundle },
        }));
        await watched.update({ ...current, webhooks: hooks });
      }
      const { current } = apiService;
      if (current && isOurs(current) && current.spec.caBundle !== caBundle)
        await apiService.update({ ...current, spec: { ...current.spec, caBundle } });
    },
  );
}

function keepAllocator(context: Context, { allocator, gameNamespaces }: Config, namespace: string): void {
  const secret = secretsIn(context, namespace);
  const { serviceName, makesServerCertificate, makesClientCertificates } = allocator;
  const service = new Watched(context, Services, { namespace, name: serviceName });
  const authoritySecret = secret(SecretName.allocatorAuthority);
  const [server, serverRoots, clientRoots] = [
    secret(SecretName.allocator),
    secret(SecretName.allocatorRoots),
    secret(SecretName.clientRoots),
  ];
  const clients = makesClientCertificates
    ? gameNamespaces.map((each) => secret(SecretName.client, each))
    : [];

  function hosts(): string[] {
    const { spec, status } = service.current ?? {};
    const outside = status?.loadBalancer?.ingress?.flatMap(({ ip, hostname }) => ip ?? hostname ?? []) ?? [];
    const names = ["", `.${namespace}`, `.${namespace}.svc`, `.${namespace}.svc.cluster.local`].map(
      (suffix) => serviceName + suffix,
    );
    return [
      ...new Set([
        ...names,
        ...(spec?.clusterIPs ?? []).filter((ip) => ip !== "None"),
        ...outside,
        ...allocator.hosts,
      ]),
    ];
  }

  keep(
    context,
    "allocator-certificates",
    [service, authoritySecret, server, serverRoots, clientRoots, ...clients],
    async () => {
      const now = context.clock.now();
      const authority = await authorityIn(authoritySecret, now);
      const isOurs = (held: WatchedSecret) => !held.current || isFrom(authority, held.pair()?.cert ?? "");
      const renew = async (held: WatchedSecret, subject: Subject) =>
        held.put(pairTexts(await keptCertificate(authority, subject, held.pair(), now)));

      if (makesServerCertificate && isOurs(server)) {
        await serverRoots.put({ "tls-ca.crt": trustBundle(authority) });
        await renew(server, { name: serviceName, usages: ["server"], hosts: hosts() });
      }
      for (const client of clients.filter(isOurs)) {
        await clientRoots.put({ "regatta-allocator-ca.crt": trustBundle(authority) });
        await renew(client, { name: `allocator-client.${client.ref.namespace}`, usages: ["client"] });
      }
    },
  );
}
