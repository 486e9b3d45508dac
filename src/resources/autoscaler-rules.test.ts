import { expect, test } from "vitest";
import { admit } from "./admission.ts";
import { autoscalerRules } from "./autoscaler-rules.ts";
import type { FleetAutoscaler } from "./autoscaler.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";

const settings = { ...DEFAULT_SETTINGS, gates: { ...DEFAULT_SETTINGS.gates, WasmAutoscaler: true } };
const autoscaler = (policy: object, more = {}, annotations = {}) => ({
  metadata: { name: "a", annotations },
  spec: { fleetName: "arena", policy, ...more },
});
const faults = (given: object, admitting = { settings }) =>
  admit(autoscalerRules, given, admitting).causes.map(({ field }) => field?.replace("spec.policy.", ""));

const buffer = (more = {}) => ({ type: "Buffer", buffer: { bufferSize: 2, maxReplicas: 9, ...more } });
const list = (more = {}) => ({ type: "List", list: { key: "k", bufferSize: 2, maxCapacity: 9, ...more } });
const webhook = (endpoint: object) => ({ type: "Webhook", webhook: endpoint });
const wasm = (more = {}) => ({ type: "Wasm", wasm: { from: { url: { url: "http://h/m" } }, ...more } });
const schedule = (more = {}) => ({ type: "Schedule", schedule: { policy: buffer(), ...more } });
const chain = (...entries: object[]) => ({ type: "Chain", chain: entries });

test.each([
  buffer({ bufferSize: "99%", minReplicas: 1 }),
  { ...list({ minCapacity: 2 }), buffer: { bufferSize: 0, maxReplicas: 1 } },
  webhook({ service: { name: "hook", namespace: "", path: "scale" }, caBundle: null }),
  wasm({ hash: "AB".repeat(32) }),
  schedule({ between: { start: null, end: "2001-01-01T00:00:00Z" } }),
  schedule({
    activePeriod: { timezone: "Asia/Tokyo", startCron: "5/15 1-3,9 ? JAN-jun sun", duration: "2h45m" },
  }),
  chain(schedule(), buffer()),
  schedule({ policy: { type: "Buffer", buffer: { bufferSize: 4, minReplicas: 3, maxReplicas: 7 } } }),
])("%j is valid", (policy) => {
  expect(faults(autoscaler(policy))).toEqual([]);
});

test.each<[string, object]>([
  ["buffer", { type: "Buffer" }],
  ["buffer.bufferSize", buffer({ bufferSize: 0 })],
  ["buffer.bufferSize", buffer({ bufferSize: "5" })],
  ["buffer.bufferSize", buffer({ bufferSize: "100%", minReplicas: 1 })],
  ["buffer.minReplicas", buffer({ bufferSize: "10%" })],
  ["buffer.minReplicas", buffer({ minReplicas: 1 })],
  ["buffer.minReplicas", buffer({ minReplicas: 10 })],
  ["buffer.maxReplicas", buffer({ bufferSize: 10 })],
  ["list.key", list({ key: "" })],
  ["list.minCapacity", list({ minCapacity: 1 })],
  ["webhook", webhook({})],
  ["webhook.url", webhook({ url: "http://h", service: { name: "hook" } })],
  ["webhook.url", webhook({ url: "file:///scale" })],
  ["webhook.service.name", webhook({ service: { name: "hook/x#" } })],
  ["webhook.service.port", webhook({ service: { name: "hook", port: 0 } })],
  ["webhook.caBundle", webhook({ url: "https://h", caBundle: btoa("no") })],
  ["wasm.hash", wasm({ hash: "abc" })],
  ["wasm.from.url", wasm({ from: { url: {} } })],
  ["schedule.policy.counter", schedule({ policy: { type: "Counter" } })],
  ["schedule.policy.type", schedule({ policy: { type: "Chain" } })],
  [
    "schedule.between.end",
    schedule({ between: { start: "2031-01-01T00:00:00Z", end: "2030-01-01T00:00:00Z" } }),
  ],
  ["schedule.activePeriod.timezone", schedule({ activePeriod: { timezone: "Mars/Olympus" } })],
  ["schedule.activePeriod.duration", schedule({ activePeriod: { duration: "1d" } })],
  ["chain", chain()],
  ["chain[1].id", chain({ id: "a", ...buffer() }, { id: "a", ...buffer() })],
  ["chain[1].list.key", chain(buffer(), list({ key: "" }))],
])("%s is refused in %j", (field, policy) => {
  expect(faults(autoscaler(policy))).toEqual([field]);
});

test.each([
  "* * * *",
  "* * * * * *",
  "60 * * * *",
  "* * L * *",
  "* * * * 7",
  "*/0 * * * *",
  "9-3 * * * *",
  "TZ=UTC * * * * *",
  "@every day",
  "@never",
])('the cron expression "%s" is refused', (startCron) => {
  const given = autoscaler(schedule({ activePeriod: { startCron } }));
  expect(faults(given)).toEqual(["schedule.activePeriod.startCron"]);
});

test.each([undefined, {}, { fixedInterval: { seconds: 0 } }])("sync %j means every 30 seconds", (sync) => {
  const { object } = admit(autoscalerRules, autoscaler(buffer(), { sync }), { settings });
  expect(object.spec.sync).toEqual({ type: "FixedInterval", fixedInterval: { seconds: 30 } });
});

test("a gate that is off refuses a new policy, but not other edits of one that is stored", () => {
  const given = autoscaler(wasm());
  expect(faults(given, { settings: DEFAULT_SETTINGS })).toEqual(["wasm"]);
  const old = admit(autoscalerRules, given, { settings }).object as FleetAutoscaler;
  expect(admit(autoscalerRules, given, { settings: DEFAULT_SETTINGS, old }).causes).toEqual([]);
});

test("a misspelt or malformed option is refused", () => {
  const annotations = { "regatta/scale-down-dealy": "5m", "regatta/scale-to-zero-after": "soon" };
  const { causes } = admit(autoscalerRules, autoscaler(buffer(), {}, annotations), { settings });
  expect(causes.map(({ message }) => message)).toEqual([
    expect.stringContaining("regatta/scale-down-delay"),
    expect.stringContaining("must be a duration"),
  ]);
});
