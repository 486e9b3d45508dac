import { describe, expect, test } from "vitest";
import { parseApiServerUsage } from "./api-server-usage.ts";
import { audit } from "./audit.ts";
import { drive, figure, median, percentile, times } from "./measure.ts";
import { markdownTable } from "./report.ts";

describe("the audit", () => {
  const place = { address: "10.0.0.1", ports: [{ port: 7000 }] };
  const answer = (gameServerName, more) => ({ gameServerName, ...place, ...more });
  const server = (name, state, count) => ({
    metadata: { name },
    status: { state, ...place, counters: { players: { count } } },
  });

  test("accepts answers that match what is stored", () => {
    expect(() => audit([answer("a")], [server("a", "Allocated"), server("b", "Ready")])).not.toThrow();
    expect(() => audit([answer("a"), answer("a")], [server("a", "Allocated", 2)], "players")).not.toThrow();
  });

  test.each([
    ["given out 2 times but records 1", [answer("a"), answer("a")], [server("a", "Allocated")]],
    ["given out 0 times but records 1", [], [server("a", "Allocated")]],
    ["given out but is Ready", [answer("a")], [server("a", "Ready")]],
    ["given out but is gone", [answer("a")], []],
    ["another address", [answer("a", { ports: [{ port: 7001 }] })], [server("a", "Allocated")]],
    ["given out 1 times but records 3", [answer("a")], [server("a", "Allocated", 3)], "players"],
  ])("refuses a server that was %s", (message, answers, stored, counter) => {
    expect(() => audit(answers, stored, counter)).toThrow(message);
  });
});

test("percentiles and medians", () => {
  const hundred = times(100, (index) => 100 - index);
  expect([percentile(hundred, 99), percentile(hundred, 100), median(hundred)]).toEqual([99, 100, 50.5]);
  expect(median([30, 2, 10])).toBe(10);
});

test("each call is made once, by no more clients than asked for", async () => {
  let inFlight = 0;
  let most = 0;
  const call = (index) => async () => {
    most = Math.max(most, ++inFlight);
    await Promise.resolve();
    inFlight--;
    return index;
  };
  const { results } = await drive(times(10, call), 3);
  expect([most, results.toSorted((a, b) => a - b)]).toEqual([3, times(10, (index) => index)]);
});

test("only the writes of controllers and sidecars are counted", () => {
  const line = (verb, group, resource, subresource, count) =>
    `apiserver_request_total{code="200",group="${group}",resource="${resource}",subresource="${subresource}",verb="${verb}"} ${count}`;
  const metrics = [
    line("PUT", "agones.dev", "gameservers", "", 1),
    line("PUT", "agones.dev", "fleets", "status", 2),
    line("POST", "", "pods", "", 4),
    line("POST", "", "events", "", 8),
    line("GET", "agones.dev", "gameservers", "", 16),
    line("POST", "", "pods", "binding", 32),
    line("PATCH", "", "pods", "status", 64),
    line("POST", "events.k8s.io", "events", "", 128),
    "process_cpu_seconds_total 1.5",
  ];
  expect(parseApiServerUsage(metrics.join("\n"))).toEqual({
    writes: 15,
    eventWrites: 8,
    scaleReads: 0,
    cpuMs: 1500,
  });
});

test("the table gives medians and their ratio", () => {
  const column = (title, ...rates) => ({ title, runs: rates.map((rate) => [figure("Burst", rate, "/s")]) });
  expect(markdownTable([column("A", 500, 9000, 400), column("B", 200, 200, 1)]).split("\n")).toEqual([
    "| Figure | A | B | A ÷ B |",
    "| --- | --: | --: | --: |",
    "| Burst | 500/s | 200/s | 2.5 |",
  ]);
});
