// What the browser tests share: the built command, a folder to run it in, and Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** The top of the checkout. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** The command under test: $GOURAUD, or the default build's. */
export const gouraud = resolve(process.env.GOURAUD ?? join(root, "build/gouraud"));

/** A new folder that goes when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "gouraud-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** $CHROMIUM, or the chromium on the path. */
export const chromiumPath = () =>
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

/** These turn off its own network traffic. */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const launchBrowser = () =>
  chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
