// A real Pod or process whose game is played by the driver: it only relays its port to its SDK server.
import { once } from "node:events";
import { connect } from "node:http2";
import { setTimeout as pause } from "node:timers/promises";
import type { DescMessage, MessageInitShape } from "@bufbuild/protobuf";
import { EXAMPLE_GAME, fleet, gameSpec, serversOf, untilCount } from "../lab/fleets.ts";
import type { Source } from "../src/control/follow.ts";
import type { GameServer, Health } from "../src/resources/gameserver.ts";
import { Fleets, GameServers } from "../src/resources/kinds.ts";
import { callUnary } from "../src/rpc/grpc-client.ts";
import type { Method } from "../src/rpc/grpc-server.ts";
import { CONTENT_TYPE, encodeFrame, pathOf } from "../src/rpc/grpc-wire.ts";
import { EmptySchema, SDK } from "../src/sdk/generated/sdk_pb.ts";

const RELAY = `
  const net = require("node:net");
  net.createServer({ noDelay: true }, (driver) => {
    const sdk = net.connect({ host: "localhost", port: process.env.AGONES_SDK_GRPC_PORT, noDelay: true });
    require("node:stream").pipeline(driver, sdk, driver, () => {});
  }).listen(process.env.PORT ?? 7654);
  process.on("SIGTERM", () => process.exit());`;
const CALL_TIMEOUT_MS = 10_000;
const CONNECT_RETRY_MS = 250;
const CONNECT_TRIES = 240;
export const EMPTY_FRAME = encodeFrame(EmptySchema, {});

async function connectTo({ metadata, status }: GameServer) {
  const session = connect(`http://${status.address}:${status.ports?.[0]?.port}`).on("error", () => {});
  await once(session, "connect");
  const game = {
    name: metadata.name,
    call: <I extends DescMessage, O extends DescMessage>(
      method: Method<"unary", I, O>,
      message: MessageInitShape<I>,
    ) => callUnary(session, method, message, { timeoutMs: CALL_TIMEOUT_MS }),
    stream: (method: Parameters<typeof pathOf>[0]) =>
      session
        .request({ ":method": "POST", ":path": pathOf(method), "content-type": CONTENT_TYPE, te: "trailers" })
        .on("error", () => {}),
    close: () => session.destroy(),
  };
  await game.call(SDK.method.getGameServer, {});
  return game;
}

export type RelayGame = Awaited<ReturnType<typeof connectTo>>;

async function connectOnceListening(server: GameServer): Promise<RelayGame> {
  for (let tries = 1; tries < CONNECT_TRIES; tries++) {
    const game = await connectTo(server).catch(() => pause(CONNECT_RETRY_MS, undefined));
    if (game) return game;
  }
  return connectTo(server);
}

/** Starts a fleet of them, and resolves once each one's SDK server answers. None is Ready yet. */
export async function startRelayGames(source: Source, name: string, count: number, health: Health) {
  const containers = [{ ...EXAMPLE_GAME, command: ["node", "-e", RELAY] }];
  const spec = gameSpec({ containers }, { health, ports: [{ protocol: "TCP", containerPort: 7654 }] });
  await source.store.create(Fleets, fleet(name, count, spec));
  await untilCount(source, serversOf(name, "Scheduled"), count);
  const { items } = await source.store.list(GameServers, serversOf(name));
  return Promise.all(items.map(connectOnceListening));
}
