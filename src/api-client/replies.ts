// Reading what an API server sends back.
import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Readable } from "node:stream";
import { ApiError, type Status } from "../resources/api-error.ts";
import { isRecord, parseJson } from "../support/json.ts";

/** A page of a list, with room to spare. */
const BODY_BYTES_MAX = 256 * 1024 * 1024;
/** Several times the largest object that Kubernetes stores. */
const LINE_LENGTH_MAX = 16 * 1024 * 1024;
const QUOTED_LENGTH_MAX = 200;

/** Plain events, since an async iterator costs several promises for each reply. */
export function readText(response: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    response.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > BODY_BYTES_MAX) response.destroy(new Error(`a reply is over ${BODY_BYTES_MAX} bytes`));
      else chunks.push(chunk);
    });
    response.on("end", () => resolve(Buffer.concat(chunks, bytes).toString()));
    response.on("error", reject);
  });
}

/** Calls `onLine` with each whole line. One that the end of the stream cut short is dropped. */
export async function readLines(response: Readable, onLine: (line: string) => void): Promise<void> {
  let unfinished = "";
  for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    if (unfinished.length > LINE_LENGTH_MAX) throw new Error(`a line is over ${LINE_LENGTH_MAX} characters`);
    for (const line of lines) if (line) onLine(line);
  }
}

export function errorFromStatus({
  code = 500,
  reason = "",
  message = "",
  details,
}: Partial<Status>): ApiError {
  return new ApiError(code, reason, message, details);
}

/**
 * Anything but a Status comes from a proxy or an unknown path. It gets no reason, so that nobody takes such a
 * 404 to mean that an object is gone.
 */
export function errorFromReply(code: number, text: string): ApiError {
  const status = statusIn(text);
  const message = `the server answered ${code} ${STATUS_CODES[code]}: ${text.trim().slice(0, QUOTED_LENGTH_MAX)}`;
  return errorFromStatus({ message, ...status, code });
}

function statusIn(text: string): Partial<Status> | undefined {
  try {
    const body = parseJson(text);
    return isRecord(body) && body.kind === "Status" ? body : undefined;
  } catch {
    return undefined;
  }
}
