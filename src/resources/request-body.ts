import { parseJson } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import { ApiError } from "./api-error.ts";
import { readDocuments } from "./manifest.ts";
import { badRequest } from "./refusals.ts";
import { DEPTH_MAX } from "./yaml-values.ts";

/** As on Kubernetes. Stop reading a body once it is past this. */
export const BODY_BYTES_MAX = 3 * 1024 * 1024;
/** YAML is slow to parse, and a server does it on its only thread. */
const YAML_VALUES_MAX = 20_000;

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;
const YAML_TYPE = /^(application|text)\/([\w.-]+\+|x-)?yaml\s*(;|$)/i;

/** One value from a request's body, as its content type says; JSON if it says nothing. Throws an `ApiError`. */
export function parseBody(body: Buffer | string, contentType?: string, bytesMax = BODY_BYTES_MAX): unknown {
  const isJson = !contentType || JSON_TYPE.test(contentType);
  if (!isJson && !YAML_TYPE.test(contentType)) {
    const message = `the body must be application/json or application/yaml, not ${contentType}`;
    throw new ApiError(415, "UnsupportedMediaType", message);
  }
  if (Buffer.byteLength(body) > bytesMax) {
    throw new ApiError(413, "RequestEntityTooLarge", `the body is larger than ${bytesMax} bytes`);
  }
  try {
    return isJson ? fromJson(body.toString()) : fromYaml(body.toString(), bytesMax);
  } catch (error) {
    throw badRequest(`cannot read the body as ${isJson ? "JSON" : "YAML"}: ${messageOf(error)}`);
  }
}

function fromJson(text: string): unknown {
  const value = parseJson(text);
  if (isDeeperThan(DEPTH_MAX, value)) throw new Error(`nested more than ${DEPTH_MAX} levels deep`);
  return value;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(levels - 1, member));
}

function fromYaml(text: string, bytesMax: number): unknown {
  const documents = readDocuments(text, { bytesMax, valuesMax: YAML_VALUES_MAX });
  if (documents.length !== 1) throw new Error(`it must hold one document, not ${documents.length}`);
  return documents[0]?.value;
}
