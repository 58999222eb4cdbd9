// A plain static host for the built site, in a subfolder, and the two browsers that visit it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { launch } from "puppeteer-core";
import { CHROMIUM_FLAGS, chromiumPath, root } from "../browser/browser.js";

const FOLDER = "/some/folder/";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const siteFolder = join(root, "build-web/site");

/** `served` has each file that was sent, and `faults` each request for anything else. */
export async function startHost() {
  /** @type {Map<string, Buffer>} */
  const served = new Map();
  /** @type {string[]} */
  const faults = [];
  const server = createServer(async ({ method, url = "" }, response) => {
    const path = decodeURI(new URL(url, "http://localhost").pathname).replace(/\/$/, "/index.html");
    const isOurs = method === "GET" && path.startsWith(FOLDER);
    const bytes =
      isOurs && (await readFile(join(siteFolder, path.slice(FOLDER.length))).catch(() => {}));
    if (bytes) served.set(path, bytes);
    else faults.push(`${method} ${url}`);
    response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/plain" });
    response.end(bytes || "");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { address: `http://127.0.0.1:${Object(server.address()).port}${FOLDER}`, served, faults };
}

/** Each is the system's own browser, driven by Puppeteer. */
export const BROWSERS = {
  Chromium: () =>
    launch({
      executablePath: chromiumPath(),
      args: [...CHROMIUM_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    }),
  Firefox: () =>
    launch({
      browser: "firefox",
      executablePath:
        process.env.FIREFOX ?? `${execFileSync("sh", ["-c", "command -v firefox-esr"])}`.trim(),
    }),
};
