// From the paths that a user names to the objects in them.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { FILE_LIMITS, type ManifestDocument, ManifestError, readManifest } from "../../resources/manifest.ts";
import { isRecord } from "../../support/json.ts";
import { messageOf } from "../../support/log.ts";
import type { Findings } from "./findings.ts";

/** An object that names its type. Nothing else in it has been checked. */
export interface Manifest {
  file: string;
  object: { apiVersion: string; kind: string; metadata?: unknown; spec?: unknown };
  lineOf: ManifestDocument["lineOf"];
}

const STANDARD_INPUT = "-";
const MANIFEST_NAME = /^[^.].*\.(ya?ml|json)$/i;

export async function readManifests(paths: readonly string[], findings: Findings): Promise<Manifest[]> {
  const manifests: Manifest[][] = [];
  for (const path of new Set(paths)) {
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    const names = isFolder ? readdirSync(path).filter((name) => MANIFEST_NAME.test(name)) : undefined;
    for (const file of names?.sort().map((name) => join(path, name)) ?? [path]) {
      const documents = await readFile(file, findings);
      // A game's folder also holds the likes of package.json.
      const meant = isFolder && file.endsWith(".json") ? documents.filter(namesAType) : documents;
      manifests.push(meant.flatMap((document) => typed(nameOf(file), document, findings)));
    }
  }
  return manifests.flat();
}

const nameOf = (path: string) => (path === STANDARD_INPUT ? "(standard input)" : path);
const namesAType = ({ value }: ManifestDocument) =>
  isRecord(value) && ("kind" in value || "apiVersion" in value);

async function readFile(path: string, findings: Findings): Promise<ManifestDocument[]> {
  const file = nameOf(path);
  try {
    return readManifest(await readText(path), {
      onWarning: (line, message) => findings.add({ severity: "warning", file, line, message }),
    });
  } catch (error) {
    const place = error instanceof ManifestError ? { line: error.line, message: error.why } : undefined;
    findings.add({ severity: "error", file, ...(place ?? { message: whyUnreadable(error) }) });
    return [];
  }
}

async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of (path === STANDARD_INPUT
    ? process.stdin
    : createReadStream(path)) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > FILE_LIMITS.bytesMax) throw new Error(`larger than ${FILE_LIMITS.bytesMax} bytes`);
    chunks.push(chunk);
  }
  return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
}

function whyUnreadable(error: unknown): string {
  const { code, errno = 0 } = error as NodeJS.ErrnoException;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return "not UTF-8 text; save it as UTF-8";
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}

function typed(file: string, { value, lineOf }: ManifestDocument, findings: Findings): Manifest[] {
  if (!isRecord(value)) {
    findings.error({ file, lineOf }, "", "a manifest must be a mapping with apiVersion and kind");
    return [];
  }
  const missing = ["apiVersion", "kind"].filter((field) => typeof value[field] !== "string" || !value[field]);
  for (const field of missing) findings.error({ file, lineOf }, field, "Required value: it must be text");
  return missing.length > 0 ? [] : [{ file, lineOf, object: value as Manifest["object"] }];
}
