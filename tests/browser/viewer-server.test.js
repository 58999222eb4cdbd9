// `gouraud view` as a command and as a server, without a browser.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gouraud, temporaryFolder } from "./browser.js";
import { startViewer } from "./viewer-driver.js";

const folder = temporaryFolder();
writeFileSync(
  join(folder, "scene.toml"),
  'image = {width = 8, height = 8}\nobject = [{shape = "cube"}]',
);
const { address, stop } = await startViewer(["scene.toml"], folder);
const { port, host, pathname } = new URL(address);
after(stop);

/** @param {string[]} words */
const view = (...words) =>
  spawnSync(gouraud, ["view", "--no-open", ...words], {
    cwd: folder,
    encoding: "utf8",
    timeout: 60_000,
  });

/** @param {string} path @param {Record<string, string>} headers @param {string} [body] */
async function send(path, headers = {}, body = undefined, home = pathname.slice(0, -1)) {
  const method = body === undefined ? "GET" : "POST";
  const [response] = await once(
    request(address, { path: home + path, method, headers }).end(body),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** @param {unknown[]} settings */
const frame = (...settings) => send("/frame", {}, JSON.stringify({ settings }));

test("it listens on 127.0.0.1 alone", () => {
  const ownPort = `:${Number(port).toString(16).toUpperCase().padStart(4, "0")}`;
  const listening = ["/proc/net/tcp", "/proc/net/tcp6"]
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === "0A" && local.endsWith(ownPort));
  assert.deepEqual(
    listening.map(([, local]) => local),
    [`0100007F${ownPort}`],
  );
});

test("a request without the token is refused, and each run has its own", async (context) => {
  assert.match(pathname, /^\/[0-9a-f]{32}\/$/);
  const other = await startViewer(["scene.toml"], folder);
  context.after(other.stop);
  const others = new URL(other.address).pathname.slice(0, -1);
  const oneOff = pathname.slice(0, -2) + (pathname.at(-2) === "0" ? "1" : "0");
  for (const home of ["", others, oneOff, pathname.slice(0, -2), `/x${pathname}..`]) {
    const answers = [
      await send("/", {}, undefined, home),
      await send("/main.js", {}, undefined, home),
    ];
    for (const path of ["/status", "/values", "/frame", "/explain"])
      answers.push(await send(path, {}, "{}", home));
    for (const { status, body } of answers) {
      assert.equal(status, 403, home);
      assert.ok(!body.includes(pathname.slice(1, -1)));
    }
  }
});

test("its own Host and Origin are answered, and every other is refused", async () => {
  for (const own of [host, `localhost:${port}`]) {
    assert.equal((await send("/", { Host: own })).status, 200);
    assert.equal((await send("/values", { Host: own, Origin: `http://${own}` }, "{}")).status, 200);
  }
  for (const other of [
    `other.test:${port}`,
    `localhost.other.test:${port}`,
    `${host}0`,
    "127.0.0.1",
    "localhost:1",
  ]) {
    for (const path of ["/", "/main.js"])
      assert.equal((await send(path, { Host: other })).status, 403, other);
    assert.equal((await send("/values", { Host: other }, "{}")).status, 403, other);
    assert.equal((await send("/values", { Origin: `http://${other}` }, "{}")).status, 403, other);
  }
  for (const Origin of ["null", `https://${host}`]) {
    assert.equal((await send("/values", { Origin }, "{}")).status, 403, Origin);
  }
});

test("the body of a refused request is not taken for another request", async () => {
  const inner = `GET ${pathname} HTTP/1.1\r\nHost: ${host}\r\n\r\n`;
  const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
  let answers = "";
  socket.on("data", (data) => (answers += data));
  socket.write(
    `POST ${pathname}frame HTTP/1.1\r\nHost: ${host}\r\nOrigin: null\r\nContent-Length: ${inner.length}\r\n\r\n`,
  );
  socket.once("data", () => socket.write(inner));
  await new Promise((resolve) => socket.on("close", resolve));
  assert.deepEqual(answers.match(/HTTP\/1.1 \d+/g), ["HTTP/1.1 403"]);
});

test("no file is served by its path, and no other page may frame this one", async () => {
  for (const path of [
    "/scene.toml",
    "/../scene.toml",
    "/%2e%2e/scene.toml",
    join(folder, "scene.toml"),
  ]) {
    assert.equal((await send(path)).status, 404, path);
  }
  assert.match(
    (await send("/")).headers["content-security-policy"],
    /default-src 'self'.*frame-ancestors 'none'/,
  );
});

test("a request cannot name a file or pass the limits", async () => {
  assert.match((await frame([["object", 0, "mesh"], "scene"])).body, /refuses the key/);
  assert.match((await frame([["image", "width"], 4097])).body, /from 1 to 4096/);
  const lights = Array.from({ length: 65 }, (_, index) => [["light", index, "type"], "point"]);
  assert.match((await frame(...lights)).body, /lights up to 64/);
  assert.equal((await frame(...lights.slice(0, 64))).status, 200);
  assert.equal((await send("/explain", {}, '{"x": 8, "y": 0}')).status, 422);
  assert.equal((await send("/frame", {}, "{}".padEnd(256 * 1024 + 1))).status, 413);
  assert.equal((await send("/frame", { "Transfer-Encoding": "chunked" }, "{}")).status, 400);
  assert.equal((await send("/frame", { "Content-Encoding": "gzip" }, "{}")).status, 400);
});

test("what no save could mend ends the command", () => {
  /** @type {[string[], RegExp][]} */
  const cases = [
    [["absent.toml"], /absent.toml: error: /],
    [["scene.toml", "-D", "image.widht=3"], /did you mean 'width'/],
    [["--simd", "abacus"], /abacus/],
    [["--port", port], /cannot listen on 127.0.0.1:\d+: Address already in use/],
  ];
  for (const [words, message] of cases) {
    const { status, stdout, stderr } = view(...words);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});

test("a command without its viewer says so", () => {
  copyFileSync(gouraud, join(folder, "alone"));
  const { status, stderr } = spawnSync(join(folder, "alone"), ["view"], { encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /gouraud-view: error: cannot run the viewer/);
});

test("the command itself loads no HTTP or TLS library", () => {
  const { stdout } = spawnSync("ldd", [gouraud], { encoding: "utf8" });
  assert.match(stdout, /libc\.so/);
  assert.doesNotMatch(stdout, /httplib|libssl|brotli/);
});

test(
  "xdg-open gets an address that works once, and Ctrl-C ends the viewer",
  { timeout: 60_000 },
  async (context) => {
    const opened = join(folder, "opened");
    writeFileSync(join(folder, "xdg-open"), `#!/bin/sh\necho "$1" >new && mv new opened\n`, {
      mode: 0o755,
    });
    const env = { ...process.env, PATH: `${folder}:${process.env.PATH}` };
    const child = spawn(gouraud, ["view", "--json"], { cwd: folder, env, signal: context.signal });
    const printed = text(child.stdout);
    while (!existsSync(opened)) await setTimeout(20, null, { signal: context.signal });
    const visit = () => fetch(readFileSync(opened, "utf8").trim(), { redirect: "manual" });
    const [first, second] = [await visit(), await visit()];
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
    const home = new URL(JSON.parse(await printed).address).pathname;
    assert.deepEqual([first.headers.get("location"), second.status], [home, 403]);
    assert.ok(!readFileSync(opened, "utf8").includes(home.slice(1, -1)));
  },
);

test(
  "a missing xdg-open is reported, and the viewer goes on",
  { timeout: 60_000 },
  async (context) => {
    const env = { ...process.env, PATH: temporaryFolder() };
    const child = spawn(gouraud, ["view", "--quiet"], { cwd: folder, env });
    context.after(() => child.kill());
    const [[printed], [warning]] = await Promise.all([
      once(child.stdout, "data"),
      once(child.stderr, "data"),
    ]);
    assert.match(`${warning}`, /xdg-open/);
    assert.equal((await fetch(`${printed}`.trim())).status, 200);
  },
);
