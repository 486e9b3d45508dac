import type { GameServer } from "../resources/gameserver.ts";
import type { SdkCore } from "./core.ts";
import { counterView, listView } from "./game-view.ts";
import { SDK } from "./generated/beta_pb.ts";
import { methodsBehind } from "./method.ts";
import type { Edit } from "./pending-edits.ts";
import * as tallies from "./tally-edits.ts";

const method = methodsBehind("CountsAndLists");
const rpc = SDK.method;

const counter = (server: GameServer, name: string) => ({
  name,
  ...counterView(tallies.counterOf(server, name)),
});
const list = (server: GameServer, name: string) => ({ name, ...listView(tallies.listOf(server, name)) });

async function changeList(core: SdkCore, name: string, edit: Edit) {
  return list(await core.changeTally(name, edit), name);
}

export const BETA_METHODS = [
  method(rpc.getCounter, "GET /v1beta1/counters/{name}", async (core, { name }) =>
    counter(await core.view(), name),
  ),
  method(
    rpc.updateCounter,
    "PATCH /v1beta1/counters/{name}",
    async (core, { counterUpdateRequest: update }) => {
      if (!update) throw tallies.refusal("invalid argument. The request has no counterUpdateRequest");
      return counter(
        await core.changeTally(update.name, tallies.updateCounter(update.name, update)),
        update.name,
      );
    },
  ),
  method(rpc.getList, "GET /v1beta1/lists/{name}", async (core, { name }) => list(await core.view(), name)),
  method(rpc.updateList, "PATCH /v1beta1/lists/{name}", async (core, { list: given, updateMask }) => {
    if (!given || !updateMask)
      throw tallies.refusal("invalid argument. The request needs a list and an update mask");
    const update = { ...given, paths: updateMask.paths };
    return changeList(core, given.name, tallies.updateList(given.name, update, core.listItemsMax));
  }),
  method(rpc.addListValue, "POST /v1beta1/lists/{name}:addValue", (core, { name, value }) =>
    changeList(core, name, tallies.addListValue(name, value)),
  ),
  method(rpc.removeListValue, "POST /v1beta1/lists/{name}:removeValue", (core, { name, value }) =>
    changeList(core, name, tallies.removeListValue(name, value)),
  ),
];
