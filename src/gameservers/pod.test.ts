import { expect, test } from "vitest";
import { DEFAULT_GATES } from "../resources/gates.ts";
import { DEFAULT_SETTINGS } from "../resources/settings.ts";
import { withAssignedPorts, withPassthroughPorts, withPlaceholderPorts } from "./autopilot.ts";
import { endingOf } from "./pod-health.ts";
import { podFor, TOKEN_PATH } from "./pod.ts";

const PLAIN = { ...DEFAULT_SETTINGS, gates: { ...DEFAULT_GATES, SidecarContainers: false } };
const AUTOPILOT = { ...DEFAULT_SETTINGS, platform: "gke-autopilot" };
const ASSIGNMENT = "autopilot.gke.io/host-port-assignment";

function serverWith({ pod, metadata, ports, status, annotations } = {}) {
  const template = { metadata, spec: { containers: [{ name: "game" }, { name: "helper" }], ...pod } };
  return {
    metadata: { name: "one", annotations },
    spec: { container: "game", ports, template },
    status: { ...status },
  };
}

test("no user container gets the SDK's token, and an account of the user's own is left alone", () => {
  const masked = (pod) =>
    podFor(serverWith({ pod }), DEFAULT_SETTINGS).spec.containers.filter(({ volumeMounts = [] }) =>
      volumeMounts.some(({ mountPath }) => mountPath === TOKEN_PATH),
    );
  expect(masked({})).toHaveLength(2);
  expect(masked({ serviceAccountName: "mine" })).toHaveLength(0);
});

test.each([
  ["Never", {}, "false", "false"],
  ["OnUpgrade", {}, "true", "false"],
  ["Always", {}, "true", "true"],
  ["Always", { labels: { "agones.dev/safe-to-evict": "false" } }, "false", "true"],
])("eviction %s with the template's %j", (safe, metadata, label, annotation) => {
  const { labels, annotations } = podFor(
    serverWith({ metadata, status: { eviction: { safe } } }),
    DEFAULT_SETTINGS,
  ).metadata;
  expect(labels["agones.dev/safe-to-evict"]).toBe(label);
  expect(annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"]).toBe(annotation);
});

test("with a plain sidecar a game may restart before it is Ready and not after, whatever the gate is now", () => {
  const pod = podFor(serverWith(), PLAIN);
  const restarted = {
    name: "game",
    containerID: "second",
    state: { running: {} },
    lastState: { terminated: { exitCode: 1 } },
  };
  const endingAs = (state, id) =>
    endingOf(
      serverWith({ status: { state }, annotations: id && { "agones.dev/ready-container-id": id } }),
      { ...pod, status: { containerStatuses: [restarted] } },
      DEFAULT_SETTINGS,
    );
  expect(endingAs("Scheduled")).toBeUndefined();
  expect(endingAs("Ready", "second")).toBeUndefined();
  expect(endingAs("Allocated", "first")).toMatchObject({ state: "Unhealthy", details: "exit code 1" });
});

test("on a simulated Autopilot, the platform's port numbers reach the server and the container", () => {
  const ports = [
    { name: "bare", portPolicy: "None", containerPort: 9 },
    { name: "game", portPolicy: "Dynamic", containerPort: 7654 },
    { name: "voice", portPolicy: "Passthrough" },
  ];
  const server = serverWith({ ports });
  const spec = withPlaceholderPorts(server.spec, AUTOPILOT);
  const pod = podFor({ ...server, spec }, AUTOPILOT);
  expect(JSON.parse(pod.metadata.annotations[ASSIGNMENT])).toEqual({ min: 7000, max: 8000 });

  const portsAssigned = {};
  for (const port of pod.spec.containers[0].ports.filter(({ hostPort }) => hostPort))
    port.hostPort = portsAssigned[port.hostPort] = 7500 + port.hostPort;
  pod.metadata.annotations[ASSIGNMENT] = JSON.stringify({ portsAssigned });

  const expected = [
    { containerPort: 9 },
    { containerPort: 7654, hostPort: 7502 },
    { containerPort: 7503, hostPort: 7503 },
  ];
  expect(withAssignedPorts(spec, pod).ports).toMatchObject(expected);
  expect(withPassthroughPorts(pod).spec.containers[0].ports).toMatchObject(expected);
});
