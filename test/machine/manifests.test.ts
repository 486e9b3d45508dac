import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Fleets } from "../../src/resources/kinds.ts";
import { Machine } from "../support/machine.ts";
import { exchange } from "../support/player.ts";
import { output, REGATTA, ROOT, run, scratchFolder } from "../support/run.ts";

const FLEET = readFileSync(join(ROOT, "examples/fleet.yaml"), "utf8").replace("replicas: 3", "replicas: 0");
const AUTOSCALER = readFileSync(join(ROOT, "examples/autoscaler.yaml"), "utf8");
const ALIAS_BOMB = Array.from(
  { length: 12 },
  (_, i) =>
    `k${i}: &k${i} [${Array(9)
      .fill(i ? `*k${i - 1}` : "x")
      .join(", ")}]`,
).join("\n");

function fileWith(text) {
  const path = join(scratchFolder(), "game.yaml");
  writeFileSync(path, text);
  return path;
}

test("a broken manifest gets file, line, field and cause, and nothing in its file is applied", async () => {
  const machine = await Machine.start();
  const path = fileWith(
    `${FLEET}---\n${FLEET.replace("guess", "other").replace("containerPort: 7654", "hostPort: 7654")}`,
  );
  const { code, stderr } = await machine.cli("apply", "-f", path);
  expect(code).toBe(1);
  expect(stderr).toMatch(
    new RegExp(
      `${path}:31: .*spec.template.spec.ports\\[0\\].hostPort: Forbidden: HostPort cannot be specified`,
    ),
  );
  expect((await machine.store.list(Fleets)).items).toEqual([]);
});

test("a file as people save it applies like a clean one", async () => {
  const machine = await Machine.start();
  expect(await machine.output("apply", "-f", fileWith(FLEET))).toBe("fleet/guess created");
  for (const text of [
    `\uFEFF${FLEET.replaceAll("\n", "\r\n")}`,
    FLEET.replaceAll("\n", "\r"),
    `---\n# none\n---\n${FLEET}---\n`,
  ]) {
    expect(await machine.output("apply", "-f", fileWith(text))).toBe("fleet/guess unchanged");
  }
});

test.each([
  ["an alias bomb", ALIAS_BOMB, "application/yaml", /values|alias/],
  ["deep YAML", "[".repeat(100_000), "application/yaml", /nested|deep/],
  ["deep JSON", `${"[".repeat(100_000)}${"]".repeat(100_000)}`, "application/json", /nested|deep|stack/],
  ["an oversized body", `"${"x".repeat(9e6)}"`, "application/json", /limit|larger/],
])("%s is refused by the API and by the CLI", async (_what, body, type, message) => {
  const machine = await Machine.start();
  const { tls, headers } = await machine.connection.credentials();
  const url = new URL("/apis/agones.dev/v1/namespaces/default/fleets", machine.connection.server);
  const reply = await new Promise((resolve) =>
    request(url, { ...tls, method: "POST", headers: { ...headers, "content-type": type } }, resolve).end(
      body,
    ),
  );
  expect([400, 413]).toContain(reply.statusCode);
  expect((await reply.toArray()).join("")).toMatch(message);
  expect(await machine.cli("apply", "-f", fileWith(body))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
});

test.each([
  ["a misspelt field", FLEET.replace("replicas", "replica"), /:6: .*did you mean "replicas"/],
  [
    "a misplaced field",
    FLEET.replace("  replicas: 0", "  health: {}"),
    /:6: .*belongs under spec.template.spec/,
  ],
  ["an obsolete API version", FLEET.replace("agones.dev/v1", "stable.agones.dev/v1alpha1"), /:1: .*obsolete/],
  [
    "an autoscaler without its fleet",
    `${FLEET}---\n${AUTOSCALER.replace("fleetName: guess", "fleetName: gues")}`,
    /fleetName.*did you mean "guess"/,
  ],
  [
    "a selector for an unknown counter",
    `${FLEET}---\napiVersion: allocation.agones.dev/v1\nkind: GameServerAllocation\nspec: { selectors: [{ counters: { rooms: {} } }] }`,
    /rooms/,
  ],
  [
    "colliding ports",
    FLEET.replace(
      / +- name: game\n +containerPort: 7654\n/,
      "        - { portPolicy: Static, containerPort: 1, hostPort: 9 }\n        - { portPolicy: Static, containerPort: 2, hostPort: 9 }\n",
    ),
    /ports\[1\]/,
  ],
  [
    "an unknown option",
    FLEET.replace("name: guess", "name: guess\n  annotations: { regatta/compacton: 'true' }"),
    /did you mean "regatta\/compaction"/,
  ],
  [
    "a short grace period",
    FLEET.replace("      ports:", "      eviction: { safe: Always }\n      ports:"),
    /grace period of only 30 s/,
  ],
])("check finds %s", async (_what, text, message) => {
  const { stdout, stderr } = await run([...REGATTA, "check", fileWith(text)]);
  expect(stdout + stderr).toMatch(message);
});

test("check passes the examples, and passes over other kinds", async () => {
  await output([
    ...REGATTA,
    "check",
    "examples/fleet.yaml",
    "examples/autoscaler.yaml",
    fileWith("apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }"),
  ]);
  expect(
    (await run([...REGATTA, "check", fileWith(FLEET.replace("replicas: 0", "replicas: -1"))])).code,
  ).toBe(1);
});

test("init writes a game that runs", async () => {
  const folder = scratchFolder();
  await output([...REGATTA, "init", folder, "--name", "mine"]);
  const machine = await new Machine(["-f", "fleet.yaml", "-f", "autoscaler.yaml"], {}).up(REGATTA, folder);
  await expect.poll(() => machine.process.output).toContain("fleetautoscaler/mine created");
  const { status } = JSON.parse(await machine.output("allocate", "mine", "--wait", "30s", "-o", "json"));
  expect(await exchange(status, "PING")).toContain("PONG");
});

test("bash completes commands", async () => {
  const script = await output([...REGATTA, "completion", "bash"]);
  const complete = `regatta() { ${REGATTA.join(" ")} "$@"; }\n${script}\nCOMP_WORDS=(regatta allo); COMP_CWORD=1; $(complete -p regatta | awk '{print $(NF-1)}'); echo "\${COMPREPLY[@]}"`;
  expect(await output(["bash", "-c", complete])).toBe("allocate");
});
