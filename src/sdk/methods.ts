import { ALPHA_METHODS } from "./alpha-methods.ts";
import { BETA_METHODS } from "./beta-methods.ts";
import { STABLE_METHODS } from "./stable-methods.ts";

export const METHODS = [...STABLE_METHODS, ...BETA_METHODS, ...ALPHA_METHODS];

/** Room for the largest annotation that Kubernetes stores, escaped as JSON. */
export const REQUEST_BYTES_MAX = 1024 * 1024;
