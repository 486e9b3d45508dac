import type { PodSpec, Taint, Toleration } from "./core.ts";

/** Whether the taint keeps a new Pod off its node. */
export function repels(taint: Taint, { tolerations = [] }: PodSpec): boolean {
  return taint.effect !== "PreferNoSchedule" && !tolerations.some((given) => tolerates(given, taint));
}

function tolerates({ key, operator, value = "", effect }: Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  return operator === "Exists" || value === (taint.value ?? "");
}
