// The changes made on the page: a list of `-D` settings, with one for each key.

/** @import { Values } from "./api.js" */

/** @typedef {(string | number)[]} Key As in ["light", 0, "range"]. */
/** @typedef {[Key, any]} Setting */

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {Values | undefined} values @param {Key} key @returns {any} */
export const lookUp = (values, key) => key.reduce((table, part) => table?.[part], values);

/** @param {Values} values @param {string | number} list */
const namesIn = (values, list) => values[list].map((/** @type {Values} */ entry) => entry.name);

export class Edits {
  /** In the order first made, since a light must be added before the one after it. */
  settings = /** @type {Setting[]} */ ([]);

  /** @param {Key} key */
  get(key) {
    return this.settings.find(([other]) => same(other, key))?.[1];
  }

  /** @param {Key} key @param {any} value */
  set(key, value) {
    const at = this.settings.findIndex(([other]) => same(other, key));
    this.settings = [...this.settings];
    this.settings[at < 0 ? this.settings.length : at] = [key, value];
  }

  /** @param {(key: Key) => boolean} isUnwanted */
  drop(isUnwanted) {
    this.settings = this.settings.filter(([key]) => !isUnwanted(key));
  }

  /** Takes away a light that the page added. @param {number} index */
  removeLight(index) {
    this.drop(([table, at]) => table === "light" && at === index);
    this.settings = this.settings.map(([key, value]) => {
      const movesUp = key[0] === "light" && Number(key[1]) > index;
      return [movesUp ? ["light", Number(key[1]) - 1, key[2]] : key, value];
    });
  }

  /**
   * A saved file wins over the page: this drops the edits that would hide what it changed, or whose
   * index may now mean another light or object.
   * @param {Values} before @param {Values} after
   */
  yieldTo(before, after) {
    this.drop((key) => {
      if (key[0] === "camera") return !same(before.camera, after.camera);
      const isListed = typeof key[1] === "number";
      if (isListed && !same(namesIn(before, key[0]), namesIn(after, key[0]))) return true;
      return !same(lookUp(before, key), lookUp(after, key));
    });
  }
}
