// The changes made on the page: a list of `-D` settings, with one for each key.

/** @import { Values } from "./api.js" */

/** @typedef {(string | number)[]} Key As in ["light", 0, "range"]. */
/** @typedef {[Key, any]} Setting */

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {Values | undefined} values @param {Key} key @returns {any} */
export const lookUp = (values, key) => key.reduce((table, part) => table?.[part], values);

/** @param {Values} values @param {string} list */
const namesIn = (values, list) =>
  values[list].map((/** @type {Values} */ entry) => [entry.name, entry.shape]);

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
   * Drops the edits whose light, object or material may not be the same one after a save.
   * @param {Values} before @param {Values} after
   */
  dropMisplaced(before, after) {
    const moved = ["light", "object"].filter(
      (list) => !same(namesIn(before, list), namesIn(after, list)),
    );
    this.drop(
      ([table, name]) =>
        moved.includes(`${table}`) || (table === "material" && !after.material[name]),
    );
  }

  /**
   * Drops the edits that would hide what a save has changed.
   * @param {Values} before
   * @param {Values} after
   */
  dropOverruled(before, after) {
    this.drop((key) => {
      const whole = key[0] === "camera" ? ["camera"] : key;
      return !same(lookUp(before, whole), lookUp(after, whole));
    });
  }
}
