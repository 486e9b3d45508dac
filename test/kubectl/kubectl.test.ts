import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Machine } from "../support/machine.ts";
import { exchange } from "../support/player.ts";
import { background, output, run } from "../support/run.ts";

const FLEET = readFileSync("examples/fleet.yaml", "utf8");
const REQUEST =
  "apiVersion: allocation.agones.dev/v1\nkind: GameServerAllocation\nspec: { selectors: [{ matchLabels: { agones.dev/fleet: guess } }] }";

async function withFleet() {
  const machine = await Machine.start();
  const command = (words) => [
    "kubectl",
    "--kubeconfig",
    machine.kubeconfig,
    "--cache-dir",
    `${machine.folder}/cache`,
    ...words.split(" "),
  ];
  const kubectl = (words, options?) => output(command(words), options);
  expect(await kubectl("apply -f examples/fleet.yaml")).toBe("fleet.agones.dev/guess created");
  await kubectl("wait --for=condition=Ready fleet/guess");
  return { machine, command, kubectl };
}

test("get shows columns, takes selectors and watches; create allocates; logs and describe work", async () => {
  const { command, kubectl } = await withFleet();
  expect(await kubectl("get flt")).toMatch(
    /NAME +SCHEDULING +DESIRED +CURRENT +ALLOCATED +READY +AGE\nguess +Packed +3 +3 +0 +3/,
  );
  const watch = background(command("get gs -w"));
  await expect
    .poll(() => watch.output)
    .toMatch(/NAME +STATE +ADDRESS +PORT +NODE +AGE\n.*Ready +127.0.0.1 +\d+ +local/);

  expect(await kubectl("create --dry-run=server -f - -o jsonpath={.status.state}", { input: REQUEST })).toBe(
    "UnAllocated",
  );
  const { status } = JSON.parse(await kubectl("create -f - -o json", { input: REQUEST }));
  const name = status.gameServerName;
  expect(await exchange(status, "PING")).toBe(`PONG ${name}`);
  await expect.poll(() => watch.output).toMatch(new RegExp(`${name} +Allocated`));
  expect(
    await kubectl("get gs -l agones.dev/fleet=guess --field-selector status.state=Allocated -o name"),
  ).toBe(`gameserver.agones.dev/${name}`);
  expect(await kubectl(`logs ${name}`)).toContain("listens on UDP port");
  await expect.poll(() => kubectl(`describe gs ${name}`)).toMatch(/Events:[\s\S]*Allocated/);
  expect(await kubectl("get pods,nodes,namespaces,events -A")).toMatch(
    /Running[\s\S]*node\/local[\s\S]*namespace\/default[\s\S]*SuccessfulCreate/,
  );
  expect(await kubectl("describe node local")).toContain("ExternalIP");
});

test("apply, edit, patch, scale, label and delete change what they should", async () => {
  const { machine, kubectl } = await withFleet();
  const replicasAfter = async (words, options?) =>
    kubectl(words, options).then(() => kubectl("get fleet guess -o jsonpath={.spec.replicas}"));
  expect(await kubectl("apply -f examples/fleet.yaml")).toContain("unchanged");
  expect(await replicasAfter("apply -f -", { input: FLEET.replace("replicas: 3", "replicas: 2") })).toBe("2");
  expect(
    await replicasAfter("edit fleet guess", {
      env: { KUBE_EDITOR: "sed -i 's/^  replicas: 2$/  replicas: 1/;/^status/,$d'" },
    }),
  ).toBe("1");
  expect(await replicasAfter('patch fleet guess --type=merge -p {"spec":{"replicas":0}}')).toBe("0");
  expect(
    await replicasAfter(
      'patch fleet guess --type=json -p [{"op":"replace","path":"/spec/replicas","value":1}]',
    ),
  ).toBe("1");
  expect(await replicasAfter("scale fleet guess --replicas=2")).toBe("2");
  await kubectl("wait --for=jsonpath={.status.readyReplicas}=2 fleet/guess");
  await kubectl("label fleet guess team=red");
  await kubectl("create namespace other");
  expect(await kubectl("explain fleet.spec.replicas")).toContain("How many servers");

  await kubectl("delete fleet -l team=red --cascade=foreground");
  expect(await machine.servers()).toEqual([]);
});

test("an invalid or misspelt field is refused by name", async () => {
  const { command } = await withFleet();
  const refusal = async (input) =>
    (await run(command("create -f -"), { input: input.replace("guess", "other") })).stderr;
  expect(await refusal(FLEET.replace("replicas: 3", "replicas: -1"))).toContain(
    "spec.replicas: Invalid value: -1",
  );
  expect(await refusal(FLEET.replace("replicas", "replica"))).toContain('unknown field "spec.replica"');
});
