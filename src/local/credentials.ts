// The machine's certificates and token. They are made once, kept private, and renewed in time.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { stringify } from "yaml";
import type { KeyPair } from "../support/certificates.ts";
import { type Authority, keptAuthority, keptCertificate, trustBundle } from "../support/renewal.ts";
import type { DataFolder } from "./data-folder.ts";
import { readIfPresent, writePrivate } from "./private-files.ts";

export interface Credentials {
  token: string;
  /** For the API and the allocator alike. `ca` is what their clients trust, and what vouches for matchmakers. */
  tls: KeyPair & { ca: string };
}

interface Stored {
  token: string;
  authority: Authority;
  server: KeyPair;
  client: KeyPair;
}

export const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "::1"];

/** `hosts`: the names and addresses, besides loopback, under which clients reach this machine. */
export async function keepCredentials(
  folder: DataFolder,
  hosts: string[],
  now: number,
): Promise<Credentials> {
  // One file, so that a crash cannot leave a certificate without its key.
  const path = join(folder.pki, "credentials.json");
  const known = JSON.parse(readIfPresent(path) ?? "{}") as Partial<Stored>;
  const authority = await keptAuthority("Regatta", known.authority, now);
  const stored: Stored = {
    token: known.token ?? randomBytes(32).toString("base64url"),
    authority,
    server: await keptCertificate(
      authority,
      { name: "regatta", usages: ["server"], hosts: [...LOOPBACK_HOSTS, ...hosts] },
      known.server,
      now,
    ),
    client: await keptCertificate(authority, { name: "matchmaker", usages: ["client"] }, known.client, now),
  };
  const ca = trustBundle(authority);
  writeIfChanged(path, JSON.stringify(stored));
  writeIfChanged(join(folder.allocator, "ca.crt"), ca);
  writeIfChanged(join(folder.allocator, "client.crt"), stored.client.cert);
  writeIfChanged(join(folder.allocator, "client.key"), stored.client.key);
  return { token: stored.token, tls: { ...stored.server, ca } };
}

export function writeKubeconfig(folder: DataFolder, server: string, { token, tls }: Credentials): void {
  const name = "regatta";
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    clusters: [
      { name, cluster: { server, "certificate-authority-data": Buffer.from(tls.ca).toString("base64") } },
    ],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace: "default" } }],
  };
  writeIfChanged(folder.kubeconfig, stringify(config, { lineWidth: 0 }));
}

function writeIfChanged(path: string, text: string): void {
  if (readIfPresent(path) !== text) writePrivate(path, text, { durable: true });
}
