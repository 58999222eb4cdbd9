// The renderer in WebAssembly, with the files that it may read. ../exports.cpp is the other end.
// It runs in the site's worker, and in Node when the site is built and checked.

export class Engine {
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

  /** @param {string} path */
  remove(path) {
    this.module.FS.unlink(path);
  }

  /** Relative paths start from this folder. @param {string} folder */
  enter(folder) {
    this.module.FS.chdir(folder);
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
    return { isRefusal, bytes: module.HEAPU8.slice(start, start + size) };
  }
}
