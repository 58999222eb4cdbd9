// Which of the page's edits apply to which files. These need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  followSave,
  identities,
  place,
  replacedBy,
  stack,
} from "../../src/apps/viewer/page/edits.js";

/** @import { Edit, Key, Values } from "../../src/apps/viewer/page/edits.js" */

/** @param {Values} parts */
const files = (parts) => ({ light: [], object: [], material: {}, camera: {}, ...parts });

/** @param {Values} saved @param {Key} key @param {unknown} value @returns {Edit} */
function editOf(saved, key, value) {
  const [table, at, ...rest] = key;
  const id = identities(saved, [])[table]?.[Number(at)] ?? at;
  return [[table, id, ...rest], value, replacedBy(saved, key)];
}

/**
 * What one edit comes to after each of these saves.
 * @param {Key} key @param {Values[]} saves The first is what the edit is made on.
 */
function through(key, ...saves) {
  const [first, ...later] = saves.map(files);
  let [edits, before] = [[editOf(first, key, "edited")], first];
  return later.map((saved) => {
    [edits, before] = [followSave(before, saved)(edits), saved];
    return place(edits, saved, identities(saved, edits)).applied[0]?.[0].join(".");
  });
}

const point = (/** @type {number} */ x, more = {}) => ({
  type: "point",
  position: [x, 0, 0],
  range: 5,
  ...more,
});

test("an edit follows its light when others come and go around it", () => {
  const saves = [[point(1)], [point(2), point(1)], [point(2), point(3), point(1)], [point(1)]];
  assert.deepEqual(through(["light", 0, "range"], ...saves.map((light) => ({ light }))), [
    "light.1.range",
    "light.2.range",
    "light.0.range",
  ]);
});

test("and when it is renamed, moved or given another type", () => {
  const saves = [
    point(1),
    point(1, { name: "a" }),
    point(2, { name: "a" }),
    point(2),
    point(2, { type: "spot" }),
  ];
  const results = through(["light", 0, "range"], ...saves.map((one) => ({ light: [one] })));
  assert.deepEqual(results, Array(4).fill("light.0.range"));
});

test("it never passes to the light that takes a removed one's place", () => {
  const saves = [{ light: [point(1), point(2)] }, { light: [point(2)] }];
  assert.deepEqual(through(["light", 0, "range"], ...saves), [undefined]);
});

test("it waits while its material is missing or has another value", () => {
  const paint = (/** @type {number} */ power) => ({ material: { paint: { power } } });
  assert.deepEqual(through(["material", "paint", "power"], paint(8), {}, paint(32), paint(8)), [
    undefined,
    undefined,
    "material.paint.power",
  ]);
});

test("a default that follows a saved key overrules nothing", () => {
  const paint = (/** @type {number} */ diffuse, ambient = diffuse) => ({
    material: { paint: { diffuse, ambient } },
  });
  assert.deepEqual(
    through(["material", "paint", "ambient"], paint(1), paint(0.5), paint(0.5, 0.1)),
    ["material.paint.ambient", undefined],
  );
});

test("an orbit gives way to a saved direction, but not to a saved view angle", () => {
  const saves = [
    { azimuth: 30, fov: 45 },
    { azimuth: 30, fov: 20 },
    { azimuth: 90, fov: 20 },
  ];
  assert.deepEqual(through(["camera", "position"], ...saves.map((camera) => ({ camera }))), [
    "camera.position",
    undefined,
  ]);
});

test("the right image's cone pushes the other angle along", () => {
  const saved = files({ light: [{ inner_angle: 20, outer_angle: 60 }] });
  const [inner, outer] = [
    ["light", 0, "inner_angle"],
    ["light", 0, "outer_angle"],
  ];
  assert.deepEqual(stack([[outer, 30]], [[inner, 50]], saved), [
    [inner, 50],
    [outer, 50],
  ]);
  assert.deepEqual(stack([], [[outer, 10]], saved), [
    [outer, 10],
    [inner, 10],
  ]);
  assert.deepEqual(stack([], [[outer, 40]], saved), [[outer, 40]]);
});
