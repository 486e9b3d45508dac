import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ALL_POLICY_GATES, fleetWith, running, serve } from "../../test/support/policies.ts";
import { withMetadata } from "../resources/meta.ts";
import { createAuthority, issueCertificate } from "../support/certificates.ts";
import { CALL_TIMEOUT_MS, urlOf } from "./endpoint.ts";

const SEVEN = '{"response":{"scale":true,"replicas":7}}';
const webhook = (url: string, caBundle?: string) => running({ type: "Webhook", webhook: { url, caBundle } });
const askOneThatSays = async (body: string) => webhook(await serve((_, reply) => reply.end(body))).ask();

async function recording() {
  const bodies: string[] = [];
  const url = await serve((request, reply) => {
    void text(request).then((body) => reply.end(bodies.push(body) && SEVEN));
  });
  return { url, bodies };
}

test("the request holds the Fleet's name, metadata and exact status", async () => {
  const { url, bodies } = await recording();
  const seats = { count: 1, capacity: 2n ** 62n + 1n, allocatedCount: 1, allocatedCapacity: 4 };
  const status = { replicas: 3, allocatedReplicas: 1, counters: { seats }, conditions: [] };
  const fleet = withMetadata(fleetWith(status), { labels: { region: "eu" }, annotations: {} });

  expect(await webhook(url).ask({ fleet, waiting: 2 })).toMatchObject({ kind: "size", replicas: 7 });
  expect(bodies[0]).toContain('"capacity":4611686018427387905');
  expect(JSON.parse(bodies[0]!)).toEqual({
    request: {
      uid: expect.stringMatching(/^[-0-9a-f]{36}$/),
      name: "arena",
      namespace: "default",
      labels: { region: "eu" },
      status: {
        replicas: 3,
        readyReplicas: 0,
        reservedReplicas: 0,
        allocatedReplicas: 1,
        allocations: 0,
        counters: { seats: { ...seats, capacity: expect.any(Number) } },
      },
      waitingRequests: 2,
    },
    response: null,
  });

  const gates = { ...ALL_POLICY_GATES, FleetAutoscaleRequestMetaData: false };
  await running({ type: "Webhook", webhook: { url } }, gates).ask({ fleet });
  expect(Object.keys(JSON.parse(bodies[1]!).request)).toEqual(["uid", "name", "namespace", "status"]);
});

test.each([
  ['{"Response":{"Scale":true,"REPLICAS":4,"more":1}}', { kind: "size", replicas: 4 }],
  ['{"response":{"scale":true,"replicas":0}}', { kind: "size", replicas: 0 }],
  ['{"response":{"scale":false,"replicas":9}}', { kind: "keep" }],
  ['{"response":{}}', { kind: "keep" }],
])("the reply %s is %j", async (body, answer) => {
  expect(await askOneThatSays(body)).toMatchObject(answer);
});

test.each([
  ["<html>", "did not answer with JSON"],
  ['{"response":null}', 'without a "response"'],
  ['{"response":{"scale":"yes"}}', "not true or false"],
  ['{"response":{"scale":true}}', 'without a "replicas"'],
  ['{"response":{"scale":true,"replicas":-1}}', 'without a "replicas"'],
  ['{"response":{"scale":true,"replicas":2147483648}}', 'without a "replicas"'],
])("the reply %s is an error", async (body, message) => {
  await expect(askOneThatSays(body)).rejects.toThrow(message);
});

test("a reply over the size limit is an error", async () => {
  await expect(askOneThatSays(SEVEN.padEnd(2 ** 20 + 1))).rejects.toThrow("over the limit of 1048576 bytes");
});

test("an error names the address, without its password or query", async () => {
  const url = await serve((_, reply) => reply.writeHead(503).end(SEVEN));
  const asked = webhook(`${url.replace("//", "//me:secret@")}/scale?token=secret`).ask();
  await expect(asked).rejects.toHaveProperty("message", `${url}/scale: status 503`);
});

test("redirects are followed, but not for ever", async () => {
  const target = await recording();
  await webhook(await serve((_, reply) => reply.writeHead(307, { location: target.url }).end())).ask();
  expect(target.bodies[0]).toContain('"name":"arena"');

  const loop = await serve((_, reply) => reply.writeHead(302, { location: "/again" }).end());
  await expect(webhook(loop).ask()).rejects.toThrow("more than 10 redirects");
});

test.each(["before the headers", "within the body"])("a reply that stalls %s times out", async (where) => {
  let isCalled = false;
  const url = await serve((_, reply) => {
    isCalled = where === "before the headers" || reply.write("{");
  });
  const { ask, clock } = webhook(url);
  const failed = expect(ask()).rejects.toThrow("no reply within 15 s");
  await expect.poll(() => isCalled).toBe(true);
  await clock.pass(CALL_TIMEOUT_MS);
  await failed;
});

test("over TLS, each entry of a chain trusts its own caBundle and no other", async () => {
  const validity = { now: Date.now(), days: 1 };
  const [ours, other] = await Promise.all([
    createAuthority("ours", validity),
    createAuthority("other", validity),
  ]);
  const tls = await issueCertificate(
    ours,
    { name: "hook", usages: ["server"], hosts: ["127.0.0.1"] },
    validity,
  );
  const url = await serve((_, reply) => reply.end(SEVEN), tls);
  const chain = [undefined, btoa(other.cert), btoa(other.cert + ours.cert)].map((caBundle) => ({
    type: "Webhook" as const,
    webhook: { url, caBundle },
  }));
  const refused = expect.stringContaining("certificate");
  expect(await running({ type: "Chain", chain }).ask()).toMatchObject({
    replicas: 7,
    entry: { id: "2", failures: [refused, refused] },
  });

  const plain = await recording();
  const downgrade = await serve((_, reply) => reply.writeHead(307, { location: plain.url }).end(), tls);
  await expect(webhook(downgrade, btoa(ours.cert)).ask()).rejects.toThrow("redirected away from HTTPS");
});

test.each([
  [{ service: { name: "hook" } }, "http://hook.default.svc:8000/"],
  [{ service: { name: "hook", namespace: "ops", path: "scale", port: 81 } }, "http://hook.ops.svc:81/scale"],
  [{ service: { name: "hook", path: "/a?b" }, caBundle: "eA==" }, "https://hook.default.svc:8000/a%3Fb"],
])("the service %j is at %s", (endpoint, href) => {
  expect(urlOf(endpoint).href).toBe(href);
});
