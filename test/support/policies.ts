// What the tests of autoscaler policies share.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import type { FleetView } from "../../src/autoscaling/decision.ts";
import { preparePolicy } from "../../src/autoscaling/policy.ts";
import type { Policy } from "../../src/resources/autoscaler.ts";
import type { Fleet, FleetStatus } from "../../src/resources/fleet.ts";
import type { GameServerSpec } from "../../src/resources/gameserver.ts";
import { DEFAULT_GATES, type Gates } from "../../src/resources/gates.ts";
import type { KeyPair } from "../../src/support/certificates.ts";
import { createLog } from "../../src/support/log.ts";
import { SteppedClock } from "./stepped-clock.ts";

export const ALL_POLICY_GATES: Gates = { ...DEFAULT_GATES, WasmAutoscaler: true };

export function fleetWith(status: Partial<FleetStatus> = {}, server: Partial<GameServerSpec> = {}): Fleet {
  const template = { spec: { containers: [{ name: "game", image: "game", command: ["game"] }] } };
  return {
    apiVersion: "agones.dev/v1",
    kind: "Fleet",
    metadata: { name: "arena", namespace: "default", uid: "1", resourceVersion: "1", creationTimestamp: "" },
    spec: { replicas: status.replicas ?? 0, template: { spec: { template, ...server } } },
    status: { replicas: 0, readyReplicas: 0, reservedReplicas: 0, allocatedReplicas: 0, ...status },
  };
}

/** A policy that lives until the test ends. */
export function running(policy: Policy, gates = ALL_POLICY_GATES) {
  const clock = new SteppedClock();
  const stopped = new AbortController();
  const logged: unknown[] = [];
  const log = createLog("info", (_level, _message, fields) => logged.push(fields));
  const evaluate = preparePolicy(policy, { gates, clock, log, signal: stopped.signal });
  const stop = () => stopped.abort();
  onTestFinished(stop);
  const ask = async (view: Partial<FleetView> = {}) =>
    evaluate({ fleet: fleetWith(), waiting: 0, removable: () => [], ...view });
  return { ask, clock, logged, stop };
}

/** Serves on loopback until the test ends. Resolves to the URL. */
export async function serve(listener: RequestListener, tls?: KeyPair): Promise<string> {
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
