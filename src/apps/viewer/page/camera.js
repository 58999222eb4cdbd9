// Camera geometry for the pointer: orbiting, and where a point falls in the image. The matrices
// are the renderer's.
import { clamp } from "./dom.js";

/** @import { Setting } from "./edits.js" */

/** @typedef {number[]} Vector */

/**
 * @typedef {object} Camera As the renderer placed it.
 * @property {Vector} position
 * @property {Vector} target
 * @property {Vector} up
 * @property {number} [height] Of an orthographic view.
 * @property {Vector[]} world_to_view Four rows.
 * @property {Vector[]} view_to_clip Four rows.
 */

/** @param {Vector} a @param {Vector} b */
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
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
  const places = clamp(3 - Math.floor(Math.log10(size)), 0, 100);
  return a.map((value) => Number(value.toFixed(places)));
}

/** @param {Partial<Camera>} camera @returns {Setting[]} */
export const cameraSettings = (camera) =>
  Object.entries(camera).map(([name, value]) => [["camera", name], value]);

/** Short of the pole, where `up` would give the picture no top. */
const MAX_ELEVATION = 1.55;

/** A point has w = 1, and a direction w = 0. @param {Vector[]} matrix @param {Vector} vector */
const transform = (matrix, vector, w = 1) => matrix.map((row) => dot(row, [...vector, w]));

/** During a drag, the camera's position and target may be a frame ahead of its matrices. */
export class View {
  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
    const offset = add(camera.position, camera.target, -1);
    this.distance = Math.hypot(...offset);
    /** About the scene's size, as a round number for the ends of sliders. */
    this.size = Number(this.distance.toPrecision(1));
    this.back = unit(offset);
    const [x, y, z] = camera.world_to_view.map((row) => row.slice(0, 3));
    /** The axes of view space, in the world. */
    this.axes = [x, y, z];
    /** 1 if view space is right-handed, and -1 if it is left-handed. */
    this.hand = Math.sign(dot(z, this.back)) || 1;
    /** The camera's target, in view space. */
    this.centre = [0, 0, -this.hand * this.distance];
  }

  /** From world to view space: a point, or with `w` = 0 a direction. @param {Vector} vector */
  toView = (vector, w = 1) => transform(this.camera.world_to_view, vector, w).slice(0, 3);

  /** The reverse. @param {Vector} vector */
  toWorld = (vector, w = 1) =>
    this.axes.reduce((sum, axis, i) => add(sum, axis, vector[i]), scale(this.camera.position, w));

  /**
   * Clip x, y and w of a point in view space. It is ahead of the eye if w > 0.
   * @param {Vector} point
   */
  clip(point) {
    const [x, y, , w] = transform(this.camera.view_to_clip, point);
    return [x, y, w];
  }

  /** Fractions of the image's width and height, from the top left. @param {Vector} clipped */
  static onImage = ([x, y, w]) => [(1 + x / w) / 2, (1 - y / w) / 2];

  /**
   * The point of view space that is as deep as this one, and at these fractions of the image.
   * @param {Vector} point @param {Vector} place
   */
  slide(point, place) {
    const [from, next] = [point, add(point, [1, 1, 0])].map((it) => View.onImage(this.clip(it)));
    return add(point, [...place.map((at, i) => (at - from[i]) / (next[i] - from[i])), 0]);
  }

  /** The length that spans the image's height at this point of view space. */
  heightAt(point = this.centre) {
    const [[, y, w], [, yAbove]] = [this.clip(point), this.clip(add(point, [0, 1, 0]))];
    return Math.abs((2 * w) / (yAbove - y));
  }

  /** Turns the scene right and up, by radians. @param {number} right @param {number} up */
  orbit(right, up) {
    const pole = unit(this.camera.up);
    const across = unit(cross(pole, this.back));
    const ahead = scale(cross(across, pole), Math.cos(right));
    const level = add(ahead, across, -this.hand * Math.sin(right));
    const now = Math.asin(clamp(dot(this.back, pole), -1, 1));
    const elevation = clamp(now - up, -MAX_ELEVATION, MAX_ELEVATION);
    const back = add(scale(level, Math.cos(elevation)), pole, Math.sin(elevation));
    return this.#moved(this.camera.target, back, 1);
  }

  /**
   * Slides the scene right and up, by image heights. Then zooms, as `zoom` does.
   * @param {number} right @param {number} up
   */
  pan(right, up, factor = 1) {
    const target = add(this.camera.target, this.toWorld([right, up, 0], 0), -this.heightAt());
    const tidied = tidy(target, Math.min(this.distance, this.heightAt()));
    return { ...this.#moved(tidied, this.back, factor), target: tidied };
  }

  /** Above 1, shows more of the scene. @param {number} factor */
  zoom(factor) {
    return this.#moved(this.camera.target, this.back, factor);
  }

  /** @param {Vector} target @param {Vector} back @param {number} zoom @returns {Partial<Camera>} */
  #moved(target, back, zoom) {
    const { height } = this.camera;
    const distance = clamp((height ? 1 : zoom) * this.distance, 1e-9, 1e30);
    const position = tidy(add(target, back, distance), distance);
    // A fitted height would be fitted again for each direction, and the scene would pulse.
    return height ? { position, height: Number((height * zoom).toPrecision(4)) } : { position };
  }
}
