// One allocator replica is the writer, and the others pass their requests to it, so that replicas do not race for
// the same servers. That is only for speed: with no writer in reach, each replica allocates by itself.
import type { Allocate } from "../allocation/allocate.ts";
import { idempotencyKeyOf } from "../allocation/keys/key-record.ts";
import { UnansweredError } from "../rpc/grpc-client.ts";
import type { PeerLink } from "./peer-link.ts";

export interface ForwardingOptions {
  local: Allocate;
  /** The writer's `host:port`, unless this replica is the writer or there is none. */
  writer: () => string | undefined;
  dial: (endpoint: string) => PeerLink;
}

const REDIAL_MS = 2000;
const CHECK_INTERVAL_MS = 500;

export function forwarding({ local, writer, dial }: ForwardingOptions): Allocate {
  let link: PeerLink | undefined;
  let dialledAt = -Infinity;

  function linkToWriter(): PeerLink | undefined {
    const endpoint = writer();
    if (link?.endpoint !== endpoint || (link?.isBroken && performance.now() - dialledAt > REDIAL_MS)) {
      link?.retire();
      link = endpoint === undefined ? undefined : dial(endpoint);
      dialledAt = performance.now();
    }
    return link?.isBroken ? undefined : link;
  }
  // So that no request has to wait for a handshake.
  setInterval(linkToWriter, CHECK_INTERVAL_MS).unref();

  return (request, call) =>
    linkToWriter()
      ?.allocate(request, call)
      .catch((error) => {
        // The writer may have taken a server already. Only a key makes a second try safe.
        const isSafe =
          error instanceof UnansweredError && (!error.wasSent || idempotencyKeyOf(request) !== undefined);
        if (!isSafe) throw error;
        return local(request, call);
      }) ?? local(request, call);
}
