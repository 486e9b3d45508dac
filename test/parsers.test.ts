// Every parser of ours, fed noise and damaged input: it gives a value or its own refusal, and never trips.
import fc from "fast-check";
import { expect, test } from "vitest";
import { AllocationRequestSchema } from "../src/allocation/generated/allocation_pb.ts";
import { jsonPatch } from "../src/local/api/json-patch.ts";
import { decodeProtobuf } from "../src/local/api/protobuf.ts";
import { strategicPatch } from "../src/local/api/strategic-patch.ts";
import { matcherFor } from "../src/control/selectors.ts";
import { parseCron } from "../src/resources/cron.ts";
import { parseGates } from "../src/resources/gates.ts";
import { readManifest } from "../src/resources/manifest.ts";
import { parsePercent } from "../src/resources/percent.ts";
import { parseQuantity } from "../src/resources/quantity.ts";
import { parseBody } from "../src/resources/request-body.ts";
import { decode, Deframer, parseTimeoutMs } from "../src/rpc/grpc-wire.ts";
import { parseDuration } from "../src/support/duration.ts";
import { parseJson, stringifyJson } from "../src/support/json.ts";

const RUNS = { seed: 1, numRuns: 500 };
const piece = fc.oneof(
  fc.string({ unit: "binary", maxLength: 3 }),
  fc.constantFrom(..."{}[]()*&!,:=-/\n\"'0".split(""), "__proto__"),
);
const damaged = (sample) =>
  fc
    .array(fc.tuple(fc.nat(sample.length), fc.nat(3), piece), { minLength: 1, maxLength: 4 })
    .map((edits) =>
      edits.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), sample),
    );
const YAML = "kind: Fleet\nspec: &a\n  n: 9007199254740993\n  list: [1, {b: 'c'}]\nmore: *a\n---\n{}\n";
const target = () => ({ spec: { containers: [{ name: "a", env: [] }] } });
const patchWith = (apply) => (text) => apply(target(), parseBody(text));

const PARSERS = {
  manifest: [YAML, readManifest],
  "YAML body": ["a: &x [1, 2]\nb: *x\n", (text) => parseBody(text, "application/yaml")],
  "JSON body": ['{"a":[9007199254740993,{"b":null}]}', parseBody],
  cron: ["*/5 1-3,7 * jan-mar mon", parseCron],
  duration: ["2h45m1.5s", parseDuration],
  quantity: ["1.5Gi", parseQuantity],
  percentage: ["25%", parsePercent],
  gates: ["PlayerTracking=true&SidecarContainers=false", parseGates],
  "label selector": [
    "a=b,c notin (d,e),!f",
    (labelSelector) => matcherFor({ labelSelector })({ metadata: {} }),
  ],
  "field selector": ["metadata.name!=a", (fieldSelector) => matcherFor({ fieldSelector })({ metadata: {} })],
  "JSON patch": ['[{"op":"move","from":"/spec/containers/0/env","path":"/spec/b"}]', patchWith(jsonPatch)],
  "strategic patch": [
    '{"spec":{"$retainKeys":["containers"],"containers":[{"name":"a","$patch":"delete"}]}}',
    patchWith(strategicPatch),
  ],
  "gRPC timeout": ["1500m", parseTimeoutMs],
  "gRPC frames": ["\0\0\0\0\x02ab\0\0\0\0\0", (text) => new Deframer(100).push(Buffer.from(text))],
  "protobuf request": ["\n\x07default", (text) => decode(AllocationRequestSchema, Buffer.from(text))],
  "Kubernetes protobuf": [
    "k8s\0\n\x0f\n\x02v1\x12\x09Namespace\x12\x05\n\x03\n\x01a",
    (text) => decodeProtobuf(Buffer.from(text)),
  ],
};

test.each(Object.keys(PARSERS))("%s", (name) => {
  const [sample, parse] = PARSERS[name];
  expect(parse(sample)).toBeDefined();
  const neverTrips = fc.property(fc.oneof(damaged(sample), fc.string({ unit: "binary" })), (text) => {
    try {
      expect(parse(text)).not.toBeNaN();
    } catch (error) {
      expect(error.name).not.toMatch(/TypeError|RangeError|SyntaxError|AssertionError/);
    }
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  fc.assert(neverTrips, RUNS);
});

test("a non-breaking space, which nobody can see, is named", () => {
  expect(() => readManifest("kind:\u00A0Fleet\nspec: {}\n")).toThrow(/non-breaking space/);
});

test("gRPC messages come out whole wherever the chunks end", () => {
  const property = fc.property(
    fc.array(fc.uint8Array()),
    fc.integer({ min: 1, max: 20 }),
    (messages, size) => {
      const bytes = Buffer.concat(messages.flatMap((each) => [Buffer.from([0, 0, 0, 0, each.length]), each]));
      const deframer = new Deframer(100);
      const found = [];
      for (let at = 0; at < bytes.length; at += size)
        found.push(...deframer.push(bytes.subarray(at, at + size)));
      expect(found).toEqual(messages.map((each) => Buffer.from(each)));
      expect(deframer.isMidMessage).toBe(false);
    },
  );
  fc.assert(property, RUNS);
});

test("an int64 passes through JSON and YAML exactly", () => {
  const property = fc.property(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), (count) => {
    expect(stringifyJson(parseJson(`{"count":${count}}`))).toBe(`{"count":${count}}`);
    expect(BigInt(readManifest(`count: ${count}`)[0].value.count)).toBe(count);
  });
  fc.assert(property, RUNS);
});
