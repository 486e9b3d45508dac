import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { generatedFiles } from "../scripts/generate/files.ts";
import { storageBreaks } from "../scripts/generate/storage-rule.ts";

const files = generatedFiles();
const RELEASED = "test/released-crds";
const schemaIn = (text) => parse(text).versions[0].schema.openAPIV3Schema;

test.each(Object.keys(files))("%s is what `npm run generate` writes", (path) => {
  expect(readFileSync(path, "utf8")).toBe(files[path]);
});

test.each(readdirSync(RELEASED))("%s still takes what the last release stored", (name) => {
  const released = schemaIn(readFileSync(`${RELEASED}/${name}`, "utf8"));
  expect([...storageBreaks(released, schemaIn(files[`chart/generated/crds/${name}`]), "")]).toEqual([]);
});

test("the storage rule finds each kind of break", () => {
  const released = { properties: { gone: {}, size: { maximum: 9 }, tags: { items: { enum: ["a", "b"] } } } };
  const now = {
    required: ["bare", "filled"],
    properties: {
      size: { maximum: 8 },
      tags: { items: { enum: ["a"] } },
      bare: {},
      filled: { default: 1 },
      optional: {},
    },
  };
  expect([...storageBreaks(released, now, "spec")]).toEqual([
    "spec.bare is newly required, so it needs a default and must not be nullable",
    "spec.gone was dropped",
    "spec.size was narrowed in its maximum",
    "spec.tags[] was narrowed in its enum",
  ]);
});
