import { createSocket } from "node:dgram";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { SteppedClock } from "../../test/support/stepped-clock.ts";
import { createLog } from "../support/log.ts";
import { type PingOptions, startPing } from "./ping.ts";
import { RateLimit, SOURCES_MAX } from "./rate-limit.ts";

const host = "127.0.0.1";

async function start(options: Partial<PingOptions> = {}) {
  const ping = await startPing({ httpPort: 0, udpPort: 0, host, log: createLog("error"), ...options });
  onTestFinished(() => ping.close());
  return ping;
}

function client(port: number) {
  const socket = createSocket("udp4");
  const heard: string[] = [];
  socket.on("message", (packet) => heard.push(packet.toString()));
  onTestFinished(() => void socket.close());
  const send = (text: string) => new Promise((sent) => socket.send(text, port, host, sent));
  const ask = async (text: string) =>
    String((await Promise.all([once(socket, "message"), send(text)]))[0][0]);
  return { heard, send, ask };
}

test("HTTP gives the configured text on every path but /live", async () => {
  const { httpPort } = await start({ response: "eu-west" });
  const get = async (path: string) => (await fetch(`http://${host}:${httpPort}${path}`)).text();
  expect([await get("/"), await get("/any?x"), await get("/live")]).toEqual(["eu-west", "eu-west", "ok"]);
});

test("UDP echoes the first 1024 bytes, less trailing zeros", async () => {
  const { ask } = client((await start()).udpPort);
  expect(await ask("a\0b\0\0")).toBe("a\0b");
  expect(await ask("x".repeat(1400))).toBe("x".repeat(1024));
});

test("a source over its rate is dropped, while others are answered", async () => {
  const clock = new SteppedClock();
  const { udpPort } = await start({ rateLimit: 2, clock });
  const eager = client(udpPort);
  for (const text of ["1", "2", "3"]) await eager.send(text);
  expect(await client(udpPort).ask("other")).toBe("other");
  await clock.pass(500);
  await eager.send("4");
  await expect.poll(() => eager.heard).toEqual(["1", "2", "4"]);
});

test("a port that is taken, or a rate that would drop everything, fails the start", async () => {
  await expect(start({ udpPort: (await start()).udpPort })).rejects.toThrow("EADDRINUSE");
  await expect(start({ rateLimit: Number.NaN })).rejects.toThrow("at least 1 a second");
});

test("a flood gets its burst and then the steady rate", () => {
  const limit = new RateLimit(20);
  const allowed = Array.from({ length: 10_010 }, (_, ms) => limit.allows("a", ms)).filter(Boolean);
  expect(allowed).toHaveLength(20 + 200);
});

test("the sources remembered are bounded", () => {
  const limit = new RateLimit(20);
  for (let source = 0; source < 2.5 * SOURCES_MAX; source++) limit.allows(String(source), 0);
  expect(limit.size).toBeLessThanOrEqual(SOURCES_MAX);
});
