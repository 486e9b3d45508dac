// @peculiar/x509 does not load without this, and it must come first.
import "reflect-metadata";
import { createPrivateKey, KeyObject, webcrypto, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

/** Both in PEM, as `node:tls` takes them. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface Validity {
  now: number;
  days: number;
}

export interface Subject {
  name: string;
  usages: ("server" | "client")[];
  /** The DNS names and IP addresses that a server answers to. */
  hosts?: string[];
}

const DAY_MS = 86_400_000;
/** A peer whose clock is behind must not find a new certificate "not yet valid". */
const BACKDATE_MS = 3_600_000;
/** The share of its life after which a certificate is replaced, which leaves time to notice a failure. */
const RENEW_AFTER = 2 / 3;

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const EXTENDED_USAGE = { server: x509.ExtendedKeyUsage.serverAuth, client: x509.ExtendedKeyUsage.clientAuth };

/** A self-signed certificate authority. */
export function createAuthority(name: string, validity: Validity): Promise<KeyPair> {
  return generate(name, validity, [
    new x509.BasicConstraintsExtension(true, 0, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
  ]);
}

/** A certificate with a new key, signed by an authority from `createAuthority`. */
export function issueCertificate(authority: KeyPair, subject: Subject, validity: Validity): Promise<KeyPair> {
  const { name, usages, hosts = [] } = subject;
  const names = hosts.map((value) => ({ type: isIP(value) ? ("ip" as const) : ("dns" as const), value }));
  const extensions = [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension(usages.map((usage) => EXTENDED_USAGE[usage])),
    ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
  ];
  return generate(name, validity, extensions, authority);
}

export function isDueForRenewal(cert: string, now: number): boolean {
  const { validFrom, validTo } = new X509Certificate(cert);
  const from = Date.parse(validFrom);
  return now >= from + (Date.parse(validTo) - from) * RENEW_AFTER;
}

export function coversHosts(cert: string, hosts: string[]): boolean {
  const parsed = new X509Certificate(cert);
  return hosts.every((host) => (isIP(host) ? parsed.checkIP(host) : parsed.checkHost(host)) !== undefined);
}

export function isIssuedBy(cert: string, authorityCert: string): boolean {
  try {
    return new X509Certificate(cert).verify(new X509Certificate(authorityCert).publicKey);
  } catch {
    // What is no certificate at all was not issued by anybody.
    return false;
  }
}

async function generate(
  name: string,
  { now, days }: Validity,
  extensions: x509.Extension[],
  authority?: KeyPair,
): Promise<KeyPair> {
  const { publicKey, privateKey } = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const subject = [{ CN: [name] }];
  const issuer = authority && new x509.X509Certificate(authority.cert);
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer?.subjectName ?? subject,
    notBefore: new Date(now - BACKDATE_MS),
    notAfter: new Date(now + days * DAY_MS),
    publicKey,
    signingKey: authority ? await signingKey(authority) : privateKey,
    signingAlgorithm: ALGORITHM,
    // The key identifiers tell apart two authorities of one name, while one replaces the other.
    extensions: [
      ...extensions,
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(issuer?.publicKey ?? publicKey),
    ],
  });
  const key = KeyObject.from(privateKey).export({ type: "pkcs8", format: "pem" }).toString();
  return { cert: `${certificate.toString("pem")}\n`, key };
}

function signingKey({ key }: KeyPair): Promise<webcrypto.CryptoKey> {
  const der = createPrivateKey(key).export({ type: "pkcs8", format: "der" });
  return webcrypto.subtle.importKey("pkcs8", der, ALGORITHM, false, ["sign"]);
}
