import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { connect, createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import {
  coversHosts,
  createAuthority,
  isDueForRenewal,
  isIssuedBy,
  issueCertificate,
  type KeyPair,
} from "./certificates.ts";

const DAY_MS = 86_400_000;
const validity = { now: Date.now(), days: 90 };
const authority = await createAuthority("test-ca", validity);
const hosts = ["allocator.example", "127.0.0.1"];
const server = await issueCertificate(authority, { name: "server", usages: ["server"], hosts }, validity);

/** What a server that demands a client certificate makes of this one. */
async function verdictOn(client: KeyPair): Promise<string> {
  const options = { ...server, ca: authority.cert, requestCert: true, rejectUnauthorized: false };
  const listener = createServer(options, (socket) => socket.end(String(socket.authorizationError ?? "ok")));
  onTestFinished(() => void listener.close());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address() as AddressInfo;
  return text(connect({ ...client, ca: authority.cert, host: "127.0.0.1", port }));
}

test("a client and a server of one authority trust each other", async () => {
  const client = await issueCertificate(authority, { name: "client", usages: ["client"] }, validity);
  expect(await verdictOn(client)).toBe("ok");
});

test("a server's certificate does not pass for a client's", async () => {
  expect(await verdictOn(server)).toBe("INVALID_PURPOSE");
});

test("an authority is told from another of the same name", async () => {
  const other = await createAuthority("test-ca", validity);
  expect(isIssuedBy(server.cert, authority.cert)).toBe(true);
  expect(isIssuedBy(server.cert, other.cert)).toBe(false);
});

test("a certificate covers its names and addresses, and no others", () => {
  expect(coversHosts(server.cert, hosts)).toBe(true);
  expect(coversHosts(server.cert, [...hosts, "127.0.0.2"])).toBe(false);
  expect(coversHosts(server.cert, ["other.example"])).toBe(false);
});

test("a certificate is due for renewal after two thirds of its life", () => {
  expect(isDueForRenewal(server.cert, validity.now + 59 * DAY_MS)).toBe(false);
  expect(isDueForRenewal(server.cert, validity.now + 61 * DAY_MS)).toBe(true);
});
