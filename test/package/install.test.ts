// The package as users get it, outside the checkout.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Machine } from "../support/machine.ts";
import { background, output, ROOT, scratchFolder } from "../support/run.ts";

const SOURCES = {
  "npm pack": async (folder) => {
    await output(["npm", "pack", "--pack-destination", folder]);
    return join(folder, readdirSync(folder)[0]);
  },
  "a git URL": async () => `git+file://${ROOT}`,
};

test.each(Object.keys(SOURCES))(
  "installed from %s, it runs the example with its dashboard",
  async (source) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "package.json"), "{}");
    const from = await SOURCES[source](scratchFolder());
    await output(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", from], { cwd });
    const files = readdirSync(join(cwd, "node_modules/regatta"), { recursive: true, encoding: "utf8" });
    expect(files.filter((path) => /\.test\.|^(src|test|scripts|bench|lab)\b|\.bench/.test(path))).toEqual([]);
    expect(readdirSync(join(cwd, "node_modules"))).not.toContain("esbuild");

    const regatta = [join(cwd, "node_modules/.bin/regatta")];
    await output([...regatta, "init", "game", "--name", "guess"], { cwd });
    const machine = await new Machine(["-f", "fleet.yaml", "-f", "autoscaler.yaml"], {}).up(
      regatta,
      join(cwd, "game"),
    );
    await expect.poll(async () => (await machine.servers("guess", "Ready")).length).toBeGreaterThan(0);

    const page = new URL(/Dashboard +(\S+)/.exec(machine.process.output)[1]);
    const html = await (await fetch(page)).text();
    const script = await fetch(new URL(/src="([^"]+)"/.exec(html)[1], page));
    expect(await script.text()).toContain("Matches in play");

    const program = [process.execPath, "node_modules/regatta/examples/matchmaker.js"];
    const matchmaker = background(
      [...program, `https://${machine.endpoint}`, join(machine.folder, "allocator"), "0"],
      { cwd },
    );
    await expect.poll(() => matchmaker.output).toContain("http:");
    const enter = async () => (await fetch(/http:\S+/.exec(matchmaker.output)[0], { method: "POST" })).json();
    const [first, second] = await Promise.all([enter(), enter()]);
    const [match] = await machine.until("guess", "Allocated", 1);
    expect(first).toMatchObject({ ...second, port: match.status.ports[0].port });
  },
);
