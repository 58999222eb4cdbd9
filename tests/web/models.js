// One triangle that faces the camera, as files of each format.
const CORNERS = [-1, -1, 0, 1, -1, 0, 0, 1, 0];

/** @param {number[]} numbers */
const floats = (numbers) => Buffer.from(Float32Array.from(numbers).buffer);
/** @param {number[]} numbers */
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** Its material is `a`, in a.mtl. */
export const OBJ = "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

/** @param {string} texture */
export const mtl = (texture) => `newmtl a\nKd 1 1 1\nmap_Kd ${texture}\n`;

/** Red. */
export function glb() {
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36 }],
  });
  const text = json.padEnd(4 * Math.ceil(json.length / 4));
  const chunks = [words(text.length), `JSON${text}`, words(36), "BIN\0", floats(CORNERS)];
  const parts = ["glTF", words(2, 64 + text.length), ...chunks];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** Green. */
export const PLY = `ply
format ascii 1.0
element vertex 3
${["x", "y", "z"].map((name) => `property float ${name}`).join("\n")}
${["red", "green", "blue"].map((name) => `property uchar ${name}`).join("\n")}
element face 1
property list uchar int vertex_indices
end_header
-1 -1 0 0 255 0
1 -1 0 0 255 0
0 1 0 0 255 0
3 0 1 2
`;

/** It has no colour, and z is up. */
export const STL = Buffer.concat([
  Buffer.alloc(80),
  words(1),
  floats([0, -1, 0, -1, 0, -1, 1, 0, -1, 0, 0, 1]),
  Buffer.alloc(2),
]);
