import { X509Certificate } from "node:crypto";
import { parseDuration } from "../support/duration.ts";
import type { Int64 } from "../support/int64.ts";
import { messageOf } from "../support/log.ts";
import { wallClockIn } from "../support/time-zone.ts";
import type { Cause } from "./api-error.ts";
import type { CapacityPolicy, ChainEntry, Endpoint, Policy, SchedulePolicy } from "./autoscaler.ts";
import { duplicate, forbidden, invalidValue, required, tooMany } from "./causes.ts";
import { parseCron } from "./cron.ts";
import { gateIsOff } from "./gameserver-rules.ts";
import type { GateName, Gates } from "./gates.ts";
import { parsePercent } from "./percent.ts";

const CHAIN_LENGTH_MAX = 100;

export const POLICY_GATES: Partial<Record<Policy["type"], GateName>> = {
  Counter: "CountsAndLists",
  List: "CountsAndLists",
  Schedule: "ScheduledAutoscaler",
  Chain: "ScheduledAutoscaler",
  Wasm: "WasmAutoscaler",
};

export const chainEntryId = ({ id }: ChainEntry, index: number) => id || String(index);

/** Checks the block that `type` names. The others are ignored. */
export function checkPolicy(policy: Policy, parent: string, gates: Gates): Iterable<Cause> {
  const { type, buffer, counter, list, webhook, wasm, schedule, chain } = policy;
  const path = `${parent}.${type.toLowerCase()}`;
  const gate = POLICY_GATES[type];
  if (gate && !gates[gate]) return [gateIsOff(path, gate)];

  if (type === "Buffer" && buffer) {
    return checkBuffer(buffer.bufferSize, buffer.minReplicas ?? 0, buffer.maxReplicas, "Replicas", path);
  }
  if (type === "Counter" && counter) return checkCapacity(counter, path);
  if (type === "List" && list) return checkCapacity(list, path);
  if (type === "Webhook" && webhook) return checkEndpoint(webhook, path);
  if (type === "Wasm" && wasm) return checkEndpoint(wasm.from.url, `${path}.from.url`);
  if (type === "Schedule" && schedule) return checkSchedule(schedule, path, gates);
  if (type === "Chain" && chain?.length) return checkChain(chain, path, gates);
  return [required(path, `the ${type} policy is configured here`)];
}

function* checkBuffer(
  size: number | string,
  min: Int64,
  max: Int64,
  unit: "Replicas" | "Capacity",
  path: string,
): Iterable<Cause> {
  const minPath = `${path}.min${unit}`;
  if (min > max) yield invalidValue(minPath, min, `must not be more than max${unit}`);
  if (typeof size === "string" ? parsePercent(size) === undefined : size < 1) {
    yield invalidValue(`${path}.bufferSize`, size, "must be at least 1, or from 1% to 99%");
  } else if (typeof size === "string") {
    if (min < 1) yield invalidValue(minPath, min, "must be at least 1 when bufferSize is a percentage");
  } else {
    if (max < size) yield invalidValue(`${path}.max${unit}`, max, "must not be less than bufferSize");
    if (min > 0 && min < size) yield invalidValue(minPath, min, "must be 0, or at least bufferSize");
  }
}

function* checkCapacity(policy: CapacityPolicy, path: string): Iterable<Cause> {
  if (policy.key === "") yield required(`${path}.key`);
  yield* checkBuffer(policy.bufferSize, policy.minCapacity ?? 0, policy.maxCapacity, "Capacity", path);
}

function* checkEndpoint({ url, service, caBundle }: Endpoint, path: string): Iterable<Cause> {
  if (url === undefined && !service) yield required(path, "give either url or service");
  if (url !== undefined && service) yield forbidden(`${path}.url`, "give either url or service, not both");
  if (url !== undefined && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    yield invalidValue(`${path}.url`, url, "must be a full http or https URL");
  }
  if (service?.name === "") yield required(`${path}.service.name`);
  for (const field of ["name", "namespace"] as const) {
    if (/^[-a-z0-9.]*$/i.test(service?.[field] ?? "")) continue;
    yield invalidValue(`${path}.service.${field}`, service?.[field], "must be a DNS name");
  }
  if (service?.port !== undefined && (service.port < 1 || service.port > 65_535)) {
    yield invalidValue(`${path}.service.port`, service.port, "must be from 1 to 65535");
  }
  if (caBundle && faultOf(() => new X509Certificate(Buffer.from(caBundle, "base64").toString()))) {
    yield invalidValue(`${path}.caBundle`, caBundle, "must be the base64 of PEM certificates");
  }
}

function* checkSchedule(schedule: SchedulePolicy, path: string, gates: Gates): Iterable<Cause> {
  const { start, end } = schedule.between ?? {};
  if (start && end && Date.parse(end) < Date.parse(start)) {
    yield invalidValue(`${path}.between.end`, end, "must not be before start");
  }
  const { timezone, startCron, duration } = schedule.activePeriod ?? {};
  if (timezone && faultOf(() => wallClockIn(timezone))) {
    yield invalidValue(
      `${path}.activePeriod.timezone`,
      timezone,
      "must be an IANA name such as Europe/Paris",
    );
  }
  const cronFault = startCron && faultOf(() => parseCron(startCron));
  if (cronFault) yield invalidValue(`${path}.activePeriod.startCron`, startCron, cronFault);
  if (duration && parseDuration(duration) === undefined) {
    yield invalidValue(`${path}.activePeriod.duration`, duration, "must be a duration such as 2h45m");
  }
  // Agones lets a scheduled policy's bounds contradict its buffer. Such a policy works, so it is accepted.
  for (const cause of checkPolicy(schedule.policy, `${path}.policy`, gates)) {
    if (!/\.(min|max)(Replicas|Capacity)$/.test(cause.field)) yield cause;
  }
}

function* checkChain(chain: ChainEntry[], path: string, gates: Gates): Iterable<Cause> {
  if (chain.length > CHAIN_LENGTH_MAX) return yield tooMany(path, chain.length, CHAIN_LENGTH_MAX);
  const ids = new Set<string>();
  for (const [index, entry] of chain.entries()) {
    const id = chainEntryId(entry, index);
    if (ids.has(id)) yield duplicate(`${path}[${index}].id`, id);
    ids.add(id);
    yield* checkPolicy(entry, `${path}[${index}]`, gates);
  }
}

function faultOf(parse: () => unknown): string | undefined {
  try {
    parse();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
