import { once } from "node:events";
import { connect } from "node:net";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { HELD_BYTES_MAX, readBytes } from "./body.ts";
import { createProbeServer, PROBE_CONNECTIONS_MAX } from "./probe-server.ts";

test("unfinished bodies hold bounded memory, and never shut out an ordinary one", async () => {
  const begin = (bytes) => {
    const body = new PassThrough();
    body.write(Buffer.alloc(bytes));
    return { body, read: readBytes(body, Infinity) };
  };
  const hoarder = begin(HELD_BYTES_MAX);
  await expect(begin(1e6).read).rejects.toThrow("too many large bodies");
  const ordinary = begin(1000);
  ordinary.body.end();
  expect(await ordinary.read).toHaveLength(1000);

  hoarder.body.destroy();
  await expect(hoarder.read).rejects.toThrow("cut short");
  const large = begin(1e6);
  large.body.end();
  expect((await large.read).length).toBe(1e6);
});

test("connections that are held open do not shut out a probe", async () => {
  const server = createProbeServer((_request, response) => response.end("ok"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  for (let i = 0; i < 2 * PROBE_CONNECTIONS_MAX; i++)
    await once(
      connect(port, "127.0.0.1").on("error", () => {}),
      "connect",
    );
  expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe("ok");
  const open = await new Promise((resolve) => server.getConnections((_error, count) => resolve(count)));
  expect(open).toBeLessThanOrEqual(PROBE_CONNECTIONS_MAX);
});
