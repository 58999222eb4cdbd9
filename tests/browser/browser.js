// What the browser tests share: the built command, a folder to run it in, and a browser.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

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

/** @param {string} name */
const onPath = (name) =>
  execFileSync("sh", ["-c", `command -v ${name}`])
    .toString()
    .trim();
export const chromiumPath = () => process.env.CHROMIUM ?? onPath("chromium");
export const firefoxPath = () => process.env.FIREFOX ?? onPath("firefox-esr");

/** `npm run test:firefox` sets this. */
export const isFirefox = process.env.GOURAUD_BROWSER === "firefox";

/** These turn off its own network traffic. */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Where the browser puts its downloads. */
export const downloadsPath = temporaryFolder();

/** The channel drives an ordinary Firefox, through WebDriver BiDi. */
export const launchBrowser = () =>
  isFirefox
    ? firefox.launch({ channel: "moz-firefox", executablePath: firefoxPath(), downloadsPath })
    : chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS, downloadsPath });
