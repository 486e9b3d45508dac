import type { Endpoint } from "../resources/autoscaler.ts";
import type { Evaluate, Surroundings } from "./decision.ts";
import { callEndpoint } from "./endpoint.ts";
import { readReview, REPLY_BYTES_MAX, reviewRequest } from "./review.ts";

export function webhookPolicy(endpoint: Endpoint, surroundings: Surroundings): Evaluate {
  return async (load) => {
    const json = reviewRequest(load, surroundings.gates);
    const reply = await callEndpoint(endpoint, { json, replyBytesMax: REPLY_BYTES_MAX }, surroundings);
    return readReview(reply.toString(), "the webhook");
  };
}
