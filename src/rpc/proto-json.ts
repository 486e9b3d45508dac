// Protobuf's JSON mapping, in the dialect that Agones' REST clients expect.
import {
  create,
  type DescEnum,
  type DescField,
  type DescMessage,
  fromJson,
  type JsonValue,
  type MessageInitShape,
  type MessageShape,
  toJson,
} from "@bufbuild/protobuf";
import { isRecord, mapValues, parseJson } from "../support/json.ts";
import { messageOf } from "../support/log.ts";
import { Code, RpcError } from "./status.ts";

/** Fields keep their proto names and all are present, an absent message as `null`. An int64 is a string. */
export function toProtoJson<D extends DescMessage>(schema: D, message: MessageInitShape<D>): JsonValue {
  const options = { useProtoFieldName: true, alwaysEmitImplicit: true };
  return withNulls(schema, toJson(schema, create(schema, message), options)) as JsonValue;
}

/** Unknown keys are ignored. An enum's name may be in any case; an unknown one is refused, not taken as 0. */
export function fromProtoJson<D extends DescMessage>(schema: D, json: unknown): MessageShape<D> {
  try {
    return fromJson(schema, withEnumNames(schema, json) as JsonValue, { ignoreUnknownFields: true });
  } catch (error) {
    throw new RpcError(Code.InvalidArgument, messageOf(error));
  }
}

/** An empty body means an empty message. */
export function parseJsonBody(text: string): Record<string, unknown> {
  let json: unknown;
  try {
    json = text.trim() === "" ? {} : (parseJson(text) ?? {});
  } catch (error) {
    throw new RpcError(Code.InvalidArgument, `the body is not JSON: ${messageOf(error)}`);
  }
  if (!isRecord(json)) throw new RpcError(Code.InvalidArgument, "the body must be a JSON object");
  return json;
}

/** Applies `change` to the message, or each of the messages, that a field holds. */
function eachMessage(
  field: DescField,
  json: unknown,
  change: (schema: DescMessage, json: unknown) => unknown,
) {
  const { message, fieldKind } = field;
  if (!message) return json;
  if (fieldKind === "list") return Array.isArray(json) ? json.map((item) => change(message, item)) : json;
  if (fieldKind === "map") return isRecord(json) ? mapValues(json, (item) => change(message, item)) : json;
  return change(message, json);
}

function withNulls(schema: DescMessage, json: unknown): unknown {
  if (!isRecord(json)) return json;
  const full: Record<string, unknown> = {};
  for (const field of schema.fields) {
    const value = json[field.name];
    if (value !== undefined) full[field.name] = eachMessage(field, value, withNulls);
    else if (!field.proto.proto3Optional) full[field.name] = null;
  }
  return full;
}

function withEnumNames(schema: DescMessage, json: unknown): unknown {
  if (!isRecord(json)) return json;
  const known: Record<string, unknown> = {};
  for (const field of schema.fields) {
    const value = json[field.name] ?? json[field.jsonName] ?? null;
    if (value === null) continue;
    known[field.name] =
      field.fieldKind === "enum" && typeof value === "string"
        ? enumName(field.enum, field.name, value)
        : eachMessage(field, value, withEnumNames);
  }
  return known;
}

function enumName({ values }: DescEnum, fieldName: string, given: string): string | null {
  if (given === "") return null;
  const value = values.find(({ name }) => name.toLowerCase() === given.toLowerCase());
  if (value) return value.name;
  throw new Error(`${fieldName} must be one of ${values.map(({ name }) => name).join(", ")}, not "${given}"`);
}
