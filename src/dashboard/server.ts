// Serves the dashboard on loopback.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ApiError } from "../resources/api-error.ts";
import { asApiError } from "../rpc/api-conventions.ts";
import { callOf } from "../rpc/rest.ts";
import { own, stringifyJson } from "../support/json.ts";
import { programPath } from "../support/programs.ts";
import { type Board, type BoardSource, openBoard } from "./board.ts";
import { Login } from "./login.ts";
import { ROUTES } from "./routes.ts";

const PAGE = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Regatta</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/page.css">
<script type="module" src="/page.js"></script><body></body></html>`;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

const FILES: Readonly<Record<string, { type: string; read: () => Promise<string | Buffer> }>> = {
  "/": { type: "text/html", read: async () => PAGE },
  "/page.js": { type: "text/javascript", read: () => readFile(programPath("page")) },
  "/page.css": { type: "text/css", read: () => readFile(programPath("page").replace(/js$/, "css")) },
};

/** Resolves to the login link. Nothing is watched until somebody has logged in; `source.signal` stops it all. */
export async function serveDashboard(source: BoardSource, port: number): Promise<string> {
  const login = new Login();
  let board: Promise<Board> | undefined;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host = "", authorization = "" } = request.headers;
    // A page can point its own name at loopback.
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(host))
      throw new ApiError(403, "Forbidden", "open this page as 127.0.0.1");
    const { pathname, searchParams: query } = new URL(request.url ?? "/", `http://${host}`);
    const file = own(FILES, pathname);
    if (file)
      return void response.setHeader("content-type", `${file.type}; charset=utf-8`).end(await file.read());

    const secret = authorization.replace(/^Bearer /, "");
    const token = pathname === "/api/login" && login.redeem(secret);
    if (token) return sendJson(response, 200, { token });
    if (!login.admits(secret))
      throw new ApiError(
        401,
        "Unauthorized",
        "This link has been used, or has expired. Run `regatta dashboard` for a new one.",
      );
    const route = own(ROUTES, `${request.method} ${pathname}`);
    if (!route) throw new ApiError(404, "NotFound", "no such page");
    board ??= openBoard(source).catch((error) => {
      board = undefined;
      throw error;
    });
    const { signal } = callOf(response);
    const result = await route({ board: await board, store: source.store, query, signal });
    if (!(result instanceof Readable)) return sendJson(response, 200, result);
    response.setHeader("content-type", "text/plain; charset=utf-8").flushHeaders();
    await pipeline(result, response);
  }

  const server = createServer({ requestTimeout: 10_000 }, (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    answer(request.resume(), response).catch((error) => {
      const { code, message } = asApiError(error);
      if (response.headersSent) response.destroy();
      else sendJson(response, code, { message });
    });
  });
  server.maxConnections = 100;
  await once(server.listen(port, "127.0.0.1"), "listening");
  source.signal.addEventListener("abort", () => server.close().closeAllConnections());
  // A fragment is never sent to a server, and so is in no log.
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/#${login.code}`;
}

function sendJson(response: ServerResponse, code: number, value: unknown): void {
  response.writeHead(code, { "content-type": "application/json" }).end(stringifyJson(value));
}
