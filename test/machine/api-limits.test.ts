import { expect, onTestFinished, test } from "vitest";
import { ApiClient } from "../../src/api-client/client.ts";
import { collectionRoute } from "../../src/api-client/routes.ts";
import { serveApi } from "../../src/local/api/server.ts";
import { keepCredentials } from "../../src/local/credentials.ts";
import { dataFolder } from "../../src/local/data-folder.ts";
import { LocalStore } from "../../src/local/store/local-store.ts";
import { Allocations, Pods } from "../../src/resources/kinds.ts";
import { DEFAULT_SETTINGS as settings } from "../../src/resources/settings.ts";
import { createLog } from "../../src/support/log.ts";
import { scratchFolder } from "../support/run.ts";

test("allocations that wait are limited, and do not shut out other requests", async () => {
  const { tls, token } = await keepCredentials(dataFolder(scratchFolder()), [], Date.now());
  let waiting = 0;
  const allocate = () => new Promise(() => (waiting += 1));
  const backend = { store: new LocalStore({ settings }), settings, allocate, log: createLog("error") };
  const api = await serveApi({
    ...backend,
    tls,
    tokens: [token],
    host: "127.0.0.1",
    port: 0,
    requestsMax: 2,
  });
  onTestFinished(() => api.close());
  const credentials = async () => ({ tls: { ca: tls.ca }, headers: { authorization: `Bearer ${token}` } });
  const client = new ApiClient({ server: new URL(`https://127.0.0.1:${api.port}`), credentials });
  const ask = (timeoutMs?) =>
    client.request({ ...collectionRoute(Allocations, "default"), method: "POST", body: {}, timeoutMs });

  void Promise.allSettled([ask(), ask()]);
  await expect.poll(() => waiting).toBe(2);
  await expect.poll(() => ask(900).catch(({ code }) => code)).toBe(429);
  expect((await client.request(collectionRoute(Pods))).items).toEqual([]);
});
