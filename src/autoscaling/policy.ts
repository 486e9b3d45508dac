import { chainEntryId, POLICY_GATES } from "../resources/autoscaler-policy-rules.ts";
import type { Policy } from "../resources/autoscaler.ts";
import { bufferPolicy } from "./buffer.ts";
import { capacityPolicy } from "./capacity.ts";
import { chainPolicy } from "./chain.ts";
import type { Evaluate, Surroundings } from "./decision.ts";
import { schedulePolicy } from "./schedule.ts";
import { wasmPolicy } from "./wasm.ts";
import { webhookPolicy } from "./webhook.ts";

/** Never throws: a policy that was stored but cannot run fails each time that it is evaluated. */
export function preparePolicy(policy: Policy, surroundings: Surroundings): Evaluate {
  const { type, buffer, counter, list, webhook, wasm, schedule, chain } = policy;
  const gate = POLICY_GATES[type];
  if (gate && !surroundings.gates[gate]) return failing(`the ${type} policy needs the feature gate ${gate}`);

  if (type === "Buffer" && buffer) return bufferPolicy(buffer);
  if (type === "Counter" && counter) return capacityPolicy("counter", counter);
  if (type === "List" && list) return capacityPolicy("list", list);
  if (type === "Webhook" && webhook) return webhookPolicy(webhook, surroundings);
  if (type === "Wasm" && wasm) return wasmPolicy(wasm, surroundings);
  if (type === "Schedule" && schedule) {
    return schedulePolicy(schedule, preparePolicy(schedule.policy, surroundings), surroundings.clock);
  }
  if (type === "Chain" && chain?.length) {
    return chainPolicy(
      chain.map((entry, index) => ({
        id: chainEntryId(entry, index),
        type: entry.type,
        evaluate: preparePolicy(entry, surroundings),
      })),
    );
  }
  return failing(`the ${type} policy has no "${type.toLowerCase()}" block`);
}

function failing(message: string): Evaluate {
  return () => {
    throw new Error(message);
  };
}
