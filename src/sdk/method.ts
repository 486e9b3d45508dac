import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { GateName } from "../resources/gates.ts";
import type { Method } from "../rpc/grpc-server.ts";
import type { SdkCore } from "./core.ts";
import { refusal } from "./tally-edits.ts";

/** One unary SDK call, for both fronts. */
export interface SdkMethod {
  rpc: Method<"unary", DescMessage, DescMessage>;
  /** Such as `GET /v1beta1/lists/{name}`. */
  route: string;
  handle(core: SdkCore, request: MessageShape<DescMessage>): Promise<MessageInitShape<DescMessage>>;
}

/** Hears of each call that succeeds, by its name in the service. */
export type CallListener = (name: string, request: object) => void;

/** What both fronts serve. */
export interface Served {
  core: SdkCore;
  onCall?: CallListener;
}

/** Makes the function that declares the methods behind one gate. A handler that returns nothing answers Empty. */
export function methodsBehind(gate?: GateName) {
  return <I extends DescMessage, O extends DescMessage>(
    rpc: Method<"unary", I, O>,
    route: string,
    handle: (core: SdkCore, request: MessageShape<I>) => Promise<MessageInitShape<O> | void>,
  ): SdkMethod => ({
    rpc,
    route,
    async handle(core, request) {
      if (gate && !core.gates[gate]) throw refusal(`${gate} not enabled`);
      return (await handle(core, request as MessageShape<I>)) ?? {};
    },
  });
}

export async function invoke(
  { core, onCall }: Served,
  method: SdkMethod,
  request: MessageShape<DescMessage>,
) {
  const reply = await method.handle(core, request);
  onCall?.(method.rpc.name, request);
  return reply;
}
