import type { SdkCore } from "./core.ts";
import { SDK } from "./generated/alpha_pb.ts";
import { methodsBehind } from "./method.ts";
import { connectPlayer, disconnectPlayer, playersOf, setPlayerCapacity } from "./tally-edits.ts";

const method = methodsBehind("PlayerTracking");
const rpc = SDK.method;

const players = async (core: SdkCore) => playersOf(await core.view());

export const ALPHA_METHODS = [
  method(rpc.playerConnect, "POST /alpha/player/connect", async (core, { playerID }) => ({
    bool: !playersOf(await core.post(connectPlayer(playerID))).ids.includes(playerID),
  })),
  method(rpc.playerDisconnect, "POST /alpha/player/disconnect", async (core, { playerID }) => ({
    bool: playersOf(await core.post(disconnectPlayer(playerID))).ids.includes(playerID),
  })),
  method(rpc.setPlayerCapacity, "PUT /alpha/player/capacity", async (core, { count }) => {
    await core.post(setPlayerCapacity(count));
  }),
  method(rpc.getPlayerCapacity, "GET /alpha/player/capacity", async (core) => ({
    count: BigInt((await players(core)).capacity),
  })),
  method(rpc.getPlayerCount, "GET /alpha/player/count", async (core) => ({
    count: BigInt((await players(core)).count),
  })),
  method(rpc.isPlayerConnected, "GET /alpha/player/connected/{playerID}", async (core, { playerID }) => ({
    bool: (await players(core)).ids.includes(playerID),
  })),
  method(rpc.getConnectedPlayers, "GET /alpha/player/connected", async (core) => ({
    list: (await players(core)).ids,
  })),
];
