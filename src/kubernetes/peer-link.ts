// Calls between allocator replicas: lines of JSON on one TLS connection, where those of one turn of the event loop
// share a write. An HTTP/2 stream for each would cost both sides more than the allocation itself.
import type { Socket } from "node:net";
import { connect, type ConnectionOptions } from "node:tls";
import type { Allocate } from "../allocation/allocate.ts";
import type { AllocationStatus, GameServerAllocation } from "../resources/allocation.ts";
import { CancellableCall } from "../rpc/call.ts";
import { UnansweredError } from "../rpc/grpc-client.ts";
import { Code, RpcError } from "../rpc/status.ts";
import { parseJson, stringifyJson } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import { readLines } from "../api-client/replies.ts";

/** Without a request, it says that the caller has left. */
type Question = { id: number; request?: GameServerAllocation };
type Reply = {
  id: number;
  status?: AllocationStatus;
  failure?: [code: number, message: string, httpStatus: number];
};

const CONNECT_TIMEOUT_MS = 3000;
const HEARTBEAT_MS = 1000;
/** A writer that has said nothing for this long has gone without closing its connection. */
const SILENCE_MS = 10_000;

function lineWriter<T>(socket: Socket): (message: T) => void {
  let lines = "";
  return (message) => {
    if (!lines) {
      setImmediate(() => {
        socket.write(lines);
        lines = "";
      });
    }
    lines += `${stringifyJson(message)}\n`;
  };
}

/** Peers are known by their certificate, and send only what they have admitted. */
export function answerPeer(socket: Socket, allocate: Allocate): void {
  const send = lineWriter<Reply>(socket.setNoDelay());
  const calls = new Map<number, CancellableCall>();
  const heartbeat = setInterval(() => socket.write("\n"), HEARTBEAT_MS);
  const onQuestion = (line: string) => {
    const { id, request } = parseJson(line) as Question;
    if (!request) return calls.get(id)?.cancel();
    const call = new CancellableCall();
    calls.set(id, call);
    void allocate(request, call)
      .then(
        (status) => ({ status }),
        (error) => ({ failure: failureOf(RpcError.from(error)) }),
      )
      .then((outcome) => calls.delete(id) && send({ id, ...outcome }));
  };
  void readLines(
    socket.on("error", () => {}),
    onQuestion,
  )
    .catch(() => socket.destroy())
    .then(() => {
      clearInterval(heartbeat);
      for (const call of calls.values()) call.cancel();
    });
}

const failureOf = ({ code, message, httpStatus }: RpcError): Reply["failure"] => [code, message, httpStatus];

export class PeerLink {
  readonly #socket: Socket;
  readonly #send: (question: Question) => void;
  readonly #open = new Map<number, (reply: Reply | Error) => void>();
  #nextId = 0;
  #isConnected = false;
  #isRetired = false;

  constructor(
    readonly endpoint: string,
    tls: ConnectionOptions,
  ) {
    const { hostname, port } = new URL(`tls://${endpoint}`);
    const socket = (this.#socket = connect({
      ...tls,
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port),
    }));
    this.#send = lineWriter(socket.setNoDelay());
    socket.once("secureConnect", () => (this.#isConnected = true));
    const watchdog = this.#watchForSilence();
    void readLines(
      socket.on("error", () => {}),
      (line) => this.#onReply(parseJson(line) as Reply),
    )
      .then(() => "it closed the connection", messageOf)
      .then((why) => {
        clearInterval(watchdog);
        socket.destroy();
        const error = new UnansweredError(
          Code.Unavailable,
          `no answer from the writing allocator: ${why}`,
          this.#isConnected,
        );
        for (const settle of this.#open.values()) settle(error);
      });
  }

  get isBroken(): boolean {
    return this.#socket.destroyed;
  }

  /** Rejects with the writer's `RpcError`, or with an `UnansweredError`. */
  readonly allocate: Allocate = (request, call) =>
    new Promise((resolve, reject) => {
      const id = this.#nextId++;
      const settle = (reply: Reply | Error) => {
        if (reply instanceof Error) reject(reply);
        else if (reply.status) resolve(reply.status);
        else reject(new RpcError(...(reply.failure ?? [Code.Internal, "an empty reply", 500])));
      };
      this.#open.set(id, settle);
      call.onCancel(() => this.#send({ id }));
      this.#send({ id, request });
    });

  /** Closes it once what is under way has been answered. */
  retire(): void {
    this.#isRetired = true;
    if (this.#open.size === 0) this.#socket.destroy();
  }

  #watchForSilence(): NodeJS.Timeout {
    const heard = { bytes: 0, beatsAgo: 0 };
    return setInterval(() => {
      heard.beatsAgo = this.#socket.bytesRead > heard.bytes ? 0 : heard.beatsAgo + 1;
      heard.bytes = this.#socket.bytesRead;
      const limitMs = this.#isConnected ? SILENCE_MS : CONNECT_TIMEOUT_MS;
      if (heard.beatsAgo * HEARTBEAT_MS >= limitMs) this.#socket.destroy(new Error("it is silent"));
    }, HEARTBEAT_MS);
  }

  #onReply(reply: Reply): void {
    this.#open.get(reply.id)?.(reply);
    this.#open.delete(reply.id);
    if (this.#isRetired) this.retire();
  }
}
