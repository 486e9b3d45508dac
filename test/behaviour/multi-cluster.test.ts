// Peers that misbehave. They are real HTTP/2 servers, and two real installations are tested in test/machine.
import { once } from "node:events";
import { createSecureServer } from "node:http2";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { refused } from "../../src/allocation/allocate.ts";
import { allocationService } from "../../src/allocation/fronts/service.ts";
import { withMultiCluster } from "../../src/allocation/multi-cluster/multi-cluster.ts";
import { Context } from "../../src/control/context.ts";
import { LocalStore } from "../../src/local/store/local-store.ts";
import { admitAllocation } from "../../src/resources/allocation-rules.ts";
import { AllocationPolicies, Secrets } from "../../src/resources/kinds.ts";
import { DEFAULT_SETTINGS as settings } from "../../src/resources/settings.ts";
import { CancellableCall } from "../../src/rpc/call.ts";
import { Code, RpcError } from "../../src/rpc/status.ts";
import { createAuthority, issueCertificate } from "../../src/support/certificates.ts";
import { createLog } from "../../src/support/log.ts";

const namespace = "default";
const validity = { now: Date.now(), days: 1 };
const authority = await createAuthority("test", validity);
const tls = await issueCertificate(
  authority,
  { name: "peer", usages: ["server", "client"], hosts: ["127.0.0.1"] },
  validity,
);
const allocatedAs = (gameServerName) => ({ state: "Allocated", gameServerName, metadata: {} });

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

function peer(allocate, options?) {
  const { grpc } = allocationService({
    allocate,
    settings,
    stopping: new AbortController().signal,
    ...options,
  });
  return listening(createSecureServer(tls).on("stream", grpc));
}

/** Asks the peer at `port` first, and this cluster next. */
async function homeOf(port, { weight = 1, callTimeoutMs = 10_000 } = {}) {
  const [store, stop] = [new LocalStore({ settings }), new AbortController()];
  onTestFinished(() => stop.abort());
  const stringData = { "tls.crt": tls.cert, "tls.key": tls.key, "ca.crt": authority.cert };
  await store.create(Secrets, { metadata: { namespace, name: "peer" }, stringData });
  const far = { namespace, secretName: "peer", allocationEndpoints: [`127.0.0.1:${port}`] };
  for (const [priority, connectionInfo] of [far, { namespace }].entries()) {
    await store.create(AllocationPolicies, {
      metadata: { namespace, name: `p${priority}` },
      spec: { priority, weight, connectionInfo },
    });
  }
  const context = new Context({ store, settings, log: createLog("error"), signal: stop.signal });
  const allocate = await withMultiCluster(context, async () => allocatedAs("here"), {
    callTimeoutMs,
    clusterTimeoutMs: 2 * callTimeoutMs,
  });
  return (annotations?, call = new CancellableCall()) =>
    allocate(
      admitAllocation(
        { spec: { multiClusterSetting: { enabled: true }, metadata: { annotations } } },
        namespace,
        settings,
      ),
      call,
    );
}

test("with every weight 0, the error says so", async () => {
  const ask = await homeOf(await peer(async () => allocatedAs("there")), { weight: 0 });
  await expect(ask()).rejects.toThrow("has a weight above 0");
});

test.each([200, 404, 429, 503])(
  "a full peer that answers %i is asked once, and hands over",
  async (unallocatedStatusCode) => {
    let calls = 0;
    const full = async () =>
      refused("UnAllocated", `there is no available GameServer to allocate: call ${++calls}`);
    const ask = await homeOf(await peer(full, { unallocatedStatusCode }));
    expect([(await ask()).gameServerName, calls]).toEqual(["here", 1]);
  },
);

test("a call with an unknown outcome is repeated only with a key, and not once its caller has left", async () => {
  let calls = 0;
  const caller = new CancellableCall();
  const ask = await homeOf(
    await peer(async () => {
      if (++calls === 3) caller.cancel();
      throw new RpcError(Code.Unavailable, "the store did not confirm");
    }),
  );
  await expect(ask()).rejects.toThrow("did not confirm");
  expect(calls).toBe(1);
  await expect(ask({ "regatta/idempotency-key": "k" }, caller)).rejects.toThrow();
  expect(calls).toBe(3);
});

test("a peer whose network has gone silent fails one request, and then hands over", async () => {
  const port = await peer(async () => allocatedAs("there"));
  const links = [];
  const network = createServer((socket) => {
    const onward = connect(port, "127.0.0.1");
    links.push(socket.pipe(onward), onward.pipe(socket));
  });
  onTestFinished(() => links.forEach((socket) => socket.destroy()));
  const ask = await homeOf(await listening(network), { callTimeoutMs: 2000 });
  expect((await ask()).gameServerName).toBe("there");
  network.close();
  for (const socket of links) socket.unpipe();
  await expect(ask()).rejects.toThrow("no answer within");
  expect((await ask()).gameServerName).toBe("here");
});
