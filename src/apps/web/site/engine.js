// The renderer in WebAssembly, with the files that it may read. ../exports.cpp is the other end.
// It runs in the site's worker, and in Node when the site is built and checked.

/** A frame's first line varies in length, so its buffer has this many bytes to spare. */
const SLACK = 4096;

export class Engine {
  /** @type {ArrayBuffer[]} */
  #spares = [];

  /** @param {string | URL} script Where Emscripten's gouraud-web.js is. */
  static async load(script) {
    const { default: makeModule } = await import(`${script}`);
    return new Engine(await makeModule());
  }

  /** @param {any} module */
  constructor(module) {
    this.module = module;
  }

  /** Puts a file into the module's memory. @param {string} path @param {Uint8Array} bytes */
  write(path, bytes) {
    this.module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.module.FS.writeFile(path, bytes);
  }

  /** @param {string} path @returns {Uint8Array<ArrayBuffer>} */
  read(path) {
    return this.module.FS.readFile(path);
  }

  /** @param {string} path */
  remove(path) {
    this.module.FS.unlink(path);
  }

  /** Relative paths start from this folder. @param {string} folder */
  enter(folder) {
    this.module.FS.chdir(folder);
  }

  /**
   * Keeps an old answer's memory for a later one, since new memory is slow to write to.
   * @param {ArrayBuffer} buffer
   */
  reuse(buffer) {
    this.#spares = [buffer, ...this.#spares.slice(0, 1)]; // One for each side of the viewer.
  }

  /** @param {number} size */
  #bufferFor(size) {
    const at = this.#spares.findIndex(({ byteLength: room }) => size <= room && room < 2 * size);
    return at < 0 ? new ArrayBuffer(size + SLACK) : this.#spares.splice(at, 1)[0];
  }

  /**
   * @param {string} question @param {object} request
   * @returns {{isRefusal: boolean, bytes: Uint8Array<ArrayBuffer>}}
   */
  ask(question, request = {}) {
    const { module } = this;
    const words = [question, JSON.stringify(request)];
    const isRefusal = module.ccall("gouraud_ask", "boolean", ["string", "string"], words);
    const start = module._gouraud_answer() >>> 0;
    const size = module._gouraud_answer_size() >>> 0;
    const bytes = new Uint8Array(this.#bufferFor(size), 0, size);
    bytes.set(module.HEAPU8.subarray(start, start + size));
    return { isRefusal, bytes };
  }
}
