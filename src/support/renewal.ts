// Keeps certificates valid. Each function gives back what it was given for as long as that is still good.
import {
  coversHosts,
  createAuthority,
  isDueForRenewal,
  isIssuedBy,
  issueCertificate,
  type KeyPair,
  type Subject,
} from "./certificates.ts";

export interface Authority extends KeyPair {
  /** The certificate of the authority that this one replaced, which stays trusted for what it issued. */
  previous?: string;
}

/** The last third of an authority's life outlasts anything that it issues before. */
const AUTHORITY_DAYS = 20 * 365;
/** People copy client certificates to other machines, where nothing renews them. */
const CLIENT_DAYS = 5 * 365;
const SERVER_DAYS = 365;

export async function keptAuthority(
  name: string,
  known: Authority | undefined,
  now: number,
): Promise<Authority> {
  if (known && !isDueForRenewal(known.cert, now)) return known;
  return { ...(await createAuthority(name, { now, days: AUTHORITY_DAYS })), previous: known?.cert };
}

export function trustBundle({ cert, previous = "" }: Authority): string {
  return cert + previous;
}

export function isFrom({ cert, previous }: Authority, issued: string): boolean {
  return isIssuedBy(issued, cert) || (previous !== undefined && isIssuedBy(issued, previous));
}

export async function keptCertificate(
  authority: Authority,
  subject: Subject,
  known: KeyPair | undefined,
  now: number,
): Promise<KeyPair> {
  const isGood =
    known &&
    isFrom(authority, known.cert) &&
    !isDueForRenewal(known.cert, now) &&
    coversHosts(known.cert, subject.hosts ?? []);
  if (isGood) return known;
  return issueCertificate(authority, subject, {
    now,
    days: subject.usages.includes("server") ? SERVER_DAYS : CLIENT_DAYS,
  });
}
