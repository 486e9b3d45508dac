import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { OBJECT_METRICS, PROCESS_METRICS } from "../../src/metrics/definitions.ts";
import { FleetAutoscalers } from "../../src/resources/kinds.ts";
import { fromFleet } from "../support/allocator-clients.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { background, ROOT, scratchFolder } from "../support/run.ts";

const ALERTS = join(ROOT, "monitoring/alerts.yaml");
const panels = JSON.parse(readFileSync(join(ROOT, "monitoring/grafana-dashboard.json"), "utf8")).panels;
const queries = panels.flatMap(({ targets }) =>
  targets.map(({ expr }) =>
    expr.replaceAll("$__rate_interval", "1m").replaceAll(/\$(namespace|fleet)/g, ".*"),
  ),
);

test("the dashboard and the alerts use only metrics that exist", () => {
  const known = Object.values({ ...OBJECT_METRICS, ...PROCESS_METRICS }).map(({ name }) => name);
  const alerts = parse(readFileSync(ALERTS, "utf8")).groups.flatMap(({ rules }) =>
    rules.map(({ expr }) => expr),
  );
  const used = [...queries, ...alerts].join(" ").match(/\b(agones|regatta)_\w+/g);
  expect(known).toEqual(
    expect.arrayContaining(
      used.map((name) => (known.includes(name) ? name : name.replace(/_(bucket|count|sum)$/, ""))),
    ),
  );
});

test("a real Prometheus scrapes Agones' metric names, and takes our queries and rules", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 2, gameSpec({ command: TINY_GAME }));
  await machine.create(FleetAutoscalers, "arena", {
    fleetName: "arena",
    policy: { type: "Buffer", buffer: { bufferSize: 2, maxReplicas: 2 } },
  });
  await machine.grpc(fromFleet("arena"));

  const folder = scratchFolder();
  const { headers } = await machine.connection.credentials();
  const job = {
    job_name: "regatta",
    scheme: "https",
    tls_config: { ca_file: join(machine.folder, "allocator/ca.crt") },
    authorization: { credentials: headers.authorization.split(" ")[1] },
    static_configs: [{ targets: [machine.connection.server.host] }],
  };
  writeFileSync(
    join(folder, "config"),
    JSON.stringify({ global: { scrape_interval: "1s" }, rule_files: [ALERTS], scrape_configs: [job] }),
  );
  const address = `127.0.0.1:${machine.firstPort + 200}`;
  background([
    "prometheus",
    `--config.file=${folder}/config`,
    `--storage.tsdb.path=${folder}/data`,
    `--web.listen-address=${address}`,
  ]);
  const ask = async (query) =>
    (await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)).json();
  const valueOf = (query) => expect.poll(async () => (await ask(query)).data.result[0].value[1]);

  await valueOf('agones_gameservers_count{type="Allocated",fleet_name="arena",namespace="default"}').toBe(
    "1",
  );
  await valueOf('agones_fleets_replicas_count{name="arena",type="ready"}').toBe("1");
  await valueOf(
    'agones_gameserver_allocations_duration_seconds_count{status="Allocated",scheduling_strategy="Packed"}',
  ).toBe("1");
  await valueOf('agones_fleet_autoscalers_buffer_limits{type="max"}').toBe("2");
  const { data } = await (await fetch(`http://${address}/api/v1/rules`)).json();
  expect(data.groups[0].rules).not.toEqual([]);
  for (const query of queries) expect((await ask(query)).status, query).toBe("success");
});
