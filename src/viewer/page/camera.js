// Camera geometry for the pointer: orbiting, and where a point falls in the picture.

/** @typedef {number[]} Vector */

/**
 * @typedef {object} Camera Placed, with the scene file's keys.
 * @property {Vector} position
 * @property {Vector} target
 * @property {Vector} up
 * @property {string} projection
 * @property {string} handedness
 * @property {number} fov
 * @property {number} [height]
 * @property {Vector[]} [projection_matrix]
 */

/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
/** a + factor b @param {Vector} a @param {Vector} b */
export const add = (a, b, factor = 1) => a.map((value, i) => value + factor * b[i]);
/** @param {Vector} a @param {number} factor */
export const scale = (a, factor) => a.map((value) => factor * value);
/** @param {Vector} a */
export const unit = (a) => scale(a, 1 / Math.hypot(...a));
/** @param {Vector} a @param {Vector} b */
const cross = ([x, y, z], [u, v, w]) => [y * w - z * v, z * u - x * w, x * v - y * u];

/** Rounds to about a thousandth of `size`, which keeps commands short. @param {Vector} a */
export function tidy(a, size = 1) {
  const places = Math.min(Math.max(3 - Math.floor(Math.log10(size)), 0), 100);
  return a.map((value) => Number(value.toFixed(places)));
}

/** Short of the pole, where `up` would give the picture no top. */
const MAX_ELEVATION = 1.55;

export class View {
  /** @param {Camera} camera @param {{width: number, height: number}} image */
  constructor(camera, image) {
    this.camera = camera;
    this.aspect = image.width / image.height;
    const offset = add(camera.position, camera.target, -1);
    this.distance = Math.hypot(...offset);
    this.hand = camera.handedness === "right" ? 1 : -1;
    this.back = unit(offset);
    const across = unit(cross(camera.up, this.back));
    /** The axes of view space. */
    this.axes = [scale(across, this.hand), cross(this.back, across), scale(this.back, this.hand)];
    /** The camera's target, in view space. */
    this.centre = [0, 0, -this.hand * this.distance];
  }

  /** A direction, from world to view space. @param {Vector} direction */
  toView = (direction) => this.axes.map((axis) => dot(axis, direction));

  /** A direction, from view to world space. @param {Vector} direction */
  toWorld = (direction) =>
    this.axes.reduce((sum, axis, i) => add(sum, axis, direction[i]), [0, 0, 0]);

  /**
   * Clip x, y and w of a point in view space. It is ahead of the eye if w > 0.
   * @param {Vector} point
   */
  clip(point) {
    const { projection_matrix: matrix, projection, fov, height = 1 } = this.camera;
    if (matrix) return [0, 1, 3].map((row) => dot(matrix[row], [...point, 1]));
    const isFlat = projection === "orthographic";
    const zoom = isFlat ? 2 / height : 1 / Math.tan((fov * Math.PI) / 360);
    return [(zoom * point[0]) / this.aspect, zoom * point[1], isFlat ? 1 : -this.hand * point[2]];
  }

  /** Fractions of the picture's width and height, from the top left. @param {Vector} clipped */
  static onPicture = ([x, y, w]) => [(1 + x / w) / 2, (1 - y / w) / 2];

  /** The length that spans the picture's height at this point of view space. */
  heightAt(point = this.centre) {
    const [[, y, w], [, yAbove]] = [this.clip(point), this.clip(add(point, [0, 1, 0]))];
    return Math.abs((2 * w) / (yAbove - y));
  }

  /** Turns the scene right and up, by radians. @param {number} right @param {number} up */
  orbit(right, up) {
    const pole = unit(this.camera.up);
    const across = scale(this.axes[0], this.hand);
    const level = add(scale(cross(across, pole), Math.cos(right)), this.axes[0], -Math.sin(right));
    const now = Math.asin(Math.min(Math.max(dot(this.back, pole), -1), 1));
    const elevation = Math.min(Math.max(now - up, -MAX_ELEVATION), MAX_ELEVATION);
    const back = add(scale(level, Math.cos(elevation)), pole, Math.sin(elevation));
    return this.#moved(this.camera.target, back, 1);
  }

  /** Slides the scene right and up, by picture heights. @param {number} right @param {number} up */
  pan(right, up) {
    const target = add(this.camera.target, this.toWorld([right, up, 0]), -this.heightAt());
    const tidied = tidy(target, Math.min(this.distance, this.heightAt()));
    return { ...this.#moved(tidied, this.back, 1), target: tidied };
  }

  /** Above 1, shows more of the scene. @param {number} factor */
  zoom(factor) {
    const { projection, height = 1, target } = this.camera;
    if (projection !== "orthographic") return this.#moved(target, this.back, factor);
    return { height: Number((height * factor).toPrecision(4)) };
  }

  /**
   * @param {Vector} target
   * @param {Vector} back
   * @param {number} factor @returns {Partial<Camera>}
   */
  #moved(target, back, factor) {
    const distance = Math.min(Math.max(factor * this.distance, 1e-9), 1e30);
    const position = tidy(add(target, back, distance), distance);
    // A fitted height would be fitted again for each direction, and the scene would pulse.
    const { height } = this.camera;
    return height === undefined ? { position } : { position, height };
  }
}
