// One key, one allocation. Before a server is written, the key's record names the version of it that the write is
// guarded by. Whoever finds such an intent can settle it for good: either the server holds its receipt, or the
// server has moved past that version without it, and the write can never land. Only then is a new intent stored.
import type { Context } from "../../control/context.ts";
import type { Allocated, AllocationStatus, GameServerAllocation } from "../../resources/allocation.ts";
import { isConflict, isNotFound } from "../../resources/api-error.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { GameServers } from "../../resources/kinds.ts";
import { ANNOTATIONS_BYTES_MAX } from "../../resources/labels.ts";
import type { Call } from "../../rpc/call.ts";
import { Code, RpcError } from "../../rpc/status.ts";
import { sleep } from "../../support/clock.ts";
import { stringifyJson } from "../../support/json.ts";
import { messageOf } from "../../support/log.ts";
import type { Allocate } from "../allocate.ts";
import { answerFrom } from "../apply.ts";
import type { Pledge } from "../ticket.ts";
import { keyExpiry } from "./expiry.ts";
import { idempotencyKeyOf, KeyRecord } from "./key-record.ts";
import { oneAtATime } from "./one-at-a-time.ts";
import { holdsReceipt } from "./receipts.ts";

interface Intent {
  name: string;
  uid: string;
  resourceVersion: string;
  receipt: string;
}

interface Content {
  intent?: Intent;
  answer?: Allocated;
}

export type PledgedAllocate = (
  request: GameServerAllocation,
  call: Call,
  pledge?: Pledge,
) => Promise<AllocationStatus>;

/** Another process's write gets this many pauses to land before it is shut out. */
const PAUSES = 10;
const PAUSE_MS = 50;
const FENCE = "status.regatta/fence";

export function withIdempotency(context: Context, allocate: PledgedAllocate): Allocate {
  const inTurn = oneAtATime();
  const expiry = context.shared(keyExpiry);

  async function attempt(record: KeyRecord<Content>, request: GameServerAllocation, call: Call) {
    const { intent, answer } = (await record.read()) ?? {};
    if (answer) return answer;
    if (!intent) expiry.requireRoom();
    const landed = intent && (await settle(context, request.metadata.namespace, intent));
    const status = landed ? answerFrom(landed) : await allocate(request, call, pledgeTo(record, context));
    // The receipt goes when the server does, so the answer is stored before anybody hears it.
    if (status.state === "Allocated") await record.write({ answer: storable(status) });
    return status;
  }

  return (request, call) => {
    if (idempotencyKeyOf(request) === undefined) return allocate(request, call);
    const record = new KeyRecord<Content>(context, request, "key");
    return inTurn(record, () => attempt(record, request, call));
  };
}

function pledgeTo(record: KeyRecord<Content>, { random }: Context): Pledge {
  const receipt = Math.floor(random() * 2 ** 53).toString(36);
  return {
    receipt,
    announce: ({ metadata: { name, uid, resourceVersion } }) =>
      record.write({ intent: { name, uid, resourceVersion, receipt } }),
  };
}

/** The server if the intent's write has landed, and undefined once it never can. */
async function settle(
  context: Context,
  namespace: string | undefined,
  intent: Intent,
): Promise<GameServer | undefined> {
  const { name, uid, resourceVersion, receipt } = intent;
  const servers = context.mirror(GameServers);
  try {
    for (let pauses = 0; ; pauses++) {
      const server = await servers.fetch({ namespace, name });
      if (server?.metadata.uid !== uid) return undefined;
      if (server.metadata.resourceVersion !== resourceVersion)
        return holdsReceipt(server, receipt) ? server : undefined;
      if (pauses < PAUSES) await sleep(context.clock, PAUSE_MS);
      else {
        const fence = { metadata: { resourceVersion, annotations: { [FENCE]: resourceVersion } } };
        await servers.patch(server.metadata, fence).catch((error) => {
          if (!isConflict(error) && !isNotFound(error)) throw error;
        });
      }
    }
  } catch (error) {
    throw new RpcError(
      Code.Unavailable,
      `cannot tell what became of an earlier attempt: ${messageOf(error)}`,
    );
  }
}

/** A very large answer is kept without its metadata and lists. */
function storable(answer: Allocated): Allocated {
  const fits = Buffer.byteLength(stringifyJson(answer)) < ANNOTATIONS_BYTES_MAX / 2;
  return fits ? answer : { ...answer, metadata: {}, lists: undefined };
}
