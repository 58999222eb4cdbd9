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

/** Starts $CHROMIUM, or the chromium on the path, with its own network traffic turned off. */
export function launchBrowser() {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
