// A plain static host, on an origin of its own.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".xml": "application/xml",
};

/** Serves a folder on loopback, under a sub-path as GitHub Pages would. */
export async function serve(folder, headers = {}) {
  const sent = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    if (pathname === "/favicon.ico") return response.writeHead(204).end();
    const file = pathname.match(/^\/docs(\/.*)/)?.[1].replace(/\/$/, "/index.html");
    const body = file && (await readFile(path.join(folder, file)).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    sent.push({ file, body });
    response.writeHead(200, { ...headers, "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { sent, url: `http://127.0.0.1:${server.address().port}/docs/`, close: () => server.close().closeAllConnections() };
}
