// kubectl's built-in commands, such as `create secret`, send Kubernetes' own kinds as protobuf, and take JSON back.
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { ApiError } from "../../resources/api-error.ts";
import { own } from "../../support/json.ts";
import { messageOf } from "../../support/log.ts";
import { badRequest, unsupportedMedia } from "../../resources/refusals.ts";

export const PROTOBUF_TYPE = "application/vnd.kubernetes.protobuf";
const MAGIC = Buffer.from("k8s\0");

type Decoded = Record<string, unknown>;
type Read = (reader: BinaryReader) => unknown;
/** By field number, as in k8s.io/api's `generated.proto` files. Fields that are not listed are skipped. */
type Fields = Readonly<Record<number, [name: string, read: Read, shape?: "list" | "map"]>>;

/** Go sends an unset string as an empty one. */
const text: Read = (reader) => reader.string() || undefined;
const flag: Read = (reader) => reader.bool();
const whole: Read = (reader) => Number(reader.int64());
const bytes: Read = (reader) => reader.bytes();
const base64: Read = (reader) => Buffer.from(reader.bytes()).toString("base64");
const message = (fields: Fields) => (reader: BinaryReader) => decode(fields, reader.bytes());
const entry = (value: Read) => message({ 1: ["key", text], 2: ["value", value] });

const ownerReference = message({
  1: ["kind", text],
  3: ["name", text],
  4: ["uid", text],
  5: ["apiVersion", text],
  6: ["controller", flag],
  7: ["blockOwnerDeletion", flag],
});
const metadata = message({
  1: ["name", text],
  2: ["generateName", text],
  3: ["namespace", text],
  5: ["uid", text],
  6: ["resourceVersion", text],
  11: ["labels", entry(text), "map"],
  12: ["annotations", entry(text), "map"],
  13: ["ownerReferences", ownerReference, "list"],
  14: ["finalizers", text, "list"],
});
const deleteOptions: Fields = {
  1: ["gracePeriodSeconds", whole],
  2: ["preconditions", message({ 1: ["uid", text], 2: ["resourceVersion", text] })],
  3: ["orphanDependents", flag],
  4: ["propagationPolicy", text],
  5: ["dryRun", text, "list"],
};
const ENVELOPE: Fields = {
  1: ["type", message({ 1: ["apiVersion", text], 2: ["kind", text] })],
  2: ["raw", bytes],
};

const KINDS: Readonly<Record<string, Fields>> = {
  Namespace: { 1: ["metadata", metadata] },
  Secret: {
    1: ["metadata", metadata],
    2: ["data", entry(base64), "map"],
    3: ["type", text],
    4: ["stringData", entry(text), "map"],
    5: ["immutable", flag],
  },
  DeleteOptions: deleteOptions,
  Eviction: { 1: ["metadata", metadata], 2: ["deleteOptions", message(deleteOptions)] },
};

/** The object as it would have come in JSON. Throws an `ApiError`. */
export function decodeProtobuf(body: Buffer): Decoded {
  try {
    if (!body.subarray(0, MAGIC.length).equals(MAGIC)) throw new Error('it does not start with "k8s"');
    const envelope = decode(ENVELOPE, body.subarray(MAGIC.length));
    const { type, raw = new Uint8Array() } = envelope as { type?: { kind?: string }; raw?: Uint8Array };
    const fields = own(KINDS, type?.kind ?? "");
    if (!fields)
      throw unsupportedMedia(`only ${Object.keys(KINDS).join(", ")} can be sent as protobuf; send JSON`);
    return { ...type, ...decode(fields, raw) };
  } catch (error) {
    throw error instanceof ApiError
      ? error
      : badRequest(`cannot read the body as protobuf: ${messageOf(error)}`);
  }
}

function decode(fields: Fields, encoded: Uint8Array): Decoded {
  const decoded: Decoded = {};
  for (const reader = new BinaryReader(encoded); reader.pos < reader.len;) {
    const [number, wireType] = reader.tag();
    if (wireType === WireType.StartGroup) throw new Error("groups are not supported");
    const [name, read, shape] = fields[number] ?? [];
    if (!name || !read) reader.skip(wireType);
    else if (shape) ((decoded[name] ??= []) as unknown[]).push(read(reader));
    else decoded[name] = read(reader);
  }
  for (const [name, , shape] of Object.values(fields)) {
    const entries = shape === "map" && (decoded[name] as { key?: string; value?: string }[] | undefined);
    if (entries) decoded[name] = Object.fromEntries(entries.map(({ key = "", value = "" }) => [key, value]));
  }
  return decoded;
}
