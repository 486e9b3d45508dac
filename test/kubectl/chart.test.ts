import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { run } from "../support/run.ts";

const render = (...sets) =>
  run([
    "helm",
    "template",
    "regatta",
    "chart",
    "-n",
    "agones-system",
    ...["regatta.image.repository=example.test/regatta", ...sets].flatMap((set) => ["--set", set]),
  ]);
const objectsIn = ({ stdout }) =>
  parseAllDocuments(stdout)
    .map((document) => document.toJS())
    .filter(Boolean);

test("what is rendered is the same each time, holds no key, and runs locked down on our image", async () => {
  const [rendered, again] = await Promise.all([
    render("agones.image.registry=old.test"),
    render("agones.image.registry=old.test"),
  ]);
  expect(rendered.stdout).toBe(again.stdout);
  const objects = objectsIn(rendered);
  expect(objects.filter(({ kind }) => kind === "Secret")).toEqual([]);
  const pods = objects.filter(({ kind }) => kind === "Deployment").map(({ spec }) => spec.template.spec);
  const lockedDown = {
    securityContext: { runAsNonRoot: true },
    containers: [{ image: "example.test/regatta:0.1.0", securityContext: { readOnlyRootFilesystem: true } }],
  };
  expect(pods).toMatchObject([lockedDown, lockedDown, lockedDown]);
});

test("a ServiceMonitor is rendered on request", async () => {
  expect(
    objectsIn(await render("agones.metrics.serviceMonitor.enabled=true")).filter(
      ({ kind }) => kind === "ServiceMonitor",
    ),
  ).toHaveLength(2);
});

test.each([
  ["agones.featureGates=Nonsense=true", /unknown feature gate "Nonsense"/],
  ["agones.image.sdk.memoryLimit=10Mi", /below the \d+Mi that the sidecar needs/],
  ["gameservers.additionalPortRanges.more={8000,8100}", /overlap/],
  ["agones.allocator.replicas=many", /replicas/],
])("%s fails rendering", async (set, message) => {
  expect(await render(set)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});

test("disableSecret drops no webhook", async () => {
  const webhooksWith = async (...sets) =>
    objectsIn(await render(...sets)).flatMap(({ metadata, webhooks }) => (webhooks ? metadata.name : []));
  expect(
    await webhooksWith("agones.controller.disableSecret=true", "agones.extensions.disableSecret=true"),
  ).toEqual(["agones-mutation-webhook", "zzz-agones-mutation-webhook", "agones-validation-webhook"]);
});

test("the allocator, which faces the network, can write no Lease outside our namespaces", async () => {
  const { rules } = objectsIn(await render()).find(
    ({ kind, metadata }) => kind === "ClusterRole" && metadata.name === "agones-allocator",
  );
  expect(rules.filter(({ resources }) => resources.includes("leases")).flatMap(({ verbs }) => verbs)).toEqual(
    ["get", "list", "watch"],
  );
});
