// The dashboard in Chromium. Screenshots go to the folder in SCREENSHOTS, if it is set.
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { openMachine } from "../../bench/targets/machine.ts";
import { fleet, gameSpec as labGameSpec, startFleet } from "../../lab/fleets.ts";
import { FleetAutoscalers, Fleets, GameServers } from "../../src/resources/kinds.ts";
import { gameSpec, Machine, TINY_GAME } from "../support/machine.ts";
import { tell } from "../support/player.ts";
import { background, REGATTA } from "../support/run.ts";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
afterAll(() => browser.close());

const linkIn = (text) => /http:\/\/\S+#\S+/.exec(text)?.[0];
const shows = (locator, text) => expect.poll(() => locator.innerText()).toMatch(text);

/** The test fails if the page throws, or asks any other origin for anything. */
async function open(link) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 960 } });
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  await page.route(
    (url) => url.origin !== new URL(link).origin,
    (route) => (faults.push(route.request().url()), route.abort()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);
  return page;
}

async function shoot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

async function press(page, target) {
  const isFocused = () => target.evaluate((element) => element === document.activeElement);
  for (let tabs = 0; !(await isFocused()); tabs++) {
    expect(tabs, "the keyboard reaches it").toBeLessThan(100);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

test("allocating, scaling and draining work by keyboard, and ask first where matches are at stake", async () => {
  const machine = await Machine.start();
  await machine.fleet("arena", 3, gameSpec({ command: TINY_GAME }));
  const page = await open(linkIn(machine.process.output));
  const card = page.getByRole("article", { name: "Fleet arena" });
  const dialog = page.getByRole("dialog");
  await shows(card, /3 ready/);

  await press(page, card.getByRole("button", { name: "Allocate" }));
  const [match] = await machine.until("arena", "Allocated", 1);
  await shows(page.getByRole("status"), new RegExp(`Allocated ${match.metadata.name}`));
  await shows(card, /1 allocated/);

  await press(page, card.getByRole("button", { name: "Scale" }));
  await dialog.waitFor();
  await page.keyboard.type("1");
  await shows(dialog, /1 match in play will go on/);
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  expect((await machine.get(Fleets, "arena")).spec.replicas).toBe(3);

  await press(page, card.getByRole("button", { name: "Scale" }));
  await dialog.waitFor();
  await page.keyboard.type("5");
  await page.keyboard.press("Enter");
  await shows(card, /4 ready/);

  const nodes = page.getByRole("region", { name: "Nodes" });
  await press(page, nodes.getByRole("button"));
  await shows(dialog, /wait for 1 match in play/);
  await press(page, dialog.getByRole("button", { name: "Drain" }));
  await shows(nodes, /held up by/);
  await machine.until("arena", "Ready", 0);
  expect((await machine.get(GameServers, match.metadata.name)).status.state).toBe("Allocated");
});

test("it shows fleets, a server's live log and a death, as text, in light and dark", async () => {
  const machine = await Machine.start();
  const [server] = await machine.fleet("arena", 3, gameSpec({ counters: { seats: { capacity: 8 } } }));
  await machine.fleet("lobby", 6, gameSpec({ command: TINY_GAME }));
  const policy = { type: "Buffer", buffer: { bufferSize: 6, maxReplicas: 40 } };
  await machine.create(FleetAutoscalers, "lobby", { fleetName: "lobby", policy });
  const page = await open(linkIn(machine.process.output));
  for (let match = 1; match <= 12; match++) await machine.output("allocate", "lobby", "--wait", "30s");
  await shows(page.getByRole("article", { name: "Fleet lobby" }), /Autoscaler\s+wants 18/);

  const markup = '<img src="x" onerror="throw 1">';
  await tell(server.status, "beta", "incrementCounter", "seats", 3);
  await page.getByRole("button", { name: server.metadata.name }).click();
  const dialog = page.getByRole("dialog");
  await shows(dialog, /3 of 8/);
  await tell(server.status, "log", markup);
  await expect.poll(() => page.getByRole("log").innerText()).toContain(markup);
  expect(await page.locator("img").count()).toBe(0);
  await shoot(page, "server");
  await page.keyboard.press("Escape");

  await tell(server.status, "exit", 3);
  const deaths = page.getByRole("region", { name: "Recently ended" });
  await deaths.getByRole("button", { name: server.metadata.name }).click();
  await expect.poll(() => page.getByRole("log").innerText()).toContain(markup);
  await page.keyboard.press("Escape");
  await shows(page.getByRole("article", { name: "Fleet arena" }), /3 ready/);

  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => scrollTo(0, 0));
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).color));
    await shoot(page, colorScheme);
  }
  expect(backgrounds.size).toBe(2);
});

test("a login link works once", async () => {
  const machine = await Machine.start();
  const link = linkIn(machine.process.output);
  const first = await open(link);
  await shows(first.getByRole("main"), /No fleet yet/);
  await first.reload();
  await shows(first.getByRole("main"), /No fleet yet/);
  const second = await open(link);
  await second.getByRole("alert").waitFor();
  expect(await second.getByRole("region").count()).toBe(0);
});

test("with 10,000 servers the page stays small, and finds any of them", async () => {
  const machine = await openMachine();
  onTestFinished(() => machine.close(), 60_000);
  await startFleet(machine.source, fleet("large", 10_000, labGameSpec()));
  const served = background([...REGATTA, "dashboard", "--kubeconfig", machine.folder.kubeconfig]);
  await expect.poll(() => linkIn(served.output), { timeout: 60_000 }).toBeDefined();
  const page = await open(linkIn(served.output));
  const servers = page.getByRole("region", { name: "Servers" });
  await shows(servers, /of 10,000/);
  expect(await page.locator("*").count()).toBeLessThan(2000);
  const { name } = (await machine.source.store.list(GameServers)).items[7777].metadata;
  await servers.getByRole("searchbox").fill(name);
  await shows(servers, /1–1 of 1\b/);
});
