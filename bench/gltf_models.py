"""Writes GLB files: plain, compressed, textured, animated or instanced."""
import ctypes
import ctypes.util
import json
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from meshes import Array, Mesh

COMPONENT_TYPES = dict(uint8=5121, uint32=5125, float32=5126)
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}


class Glb:
    """One node with one mesh. Each of the other methods adds a feature, and returns the model."""

    def __init__(self, mesh: Mesh, with_normals: bool = True) -> None:
        self.mesh, self.binary = mesh, b""
        self.arrays: list[Array] = []
        self.json: dict[str, Any] = dict(asset=dict(version="2.0"), scenes=[dict(nodes=[0])],
                                         nodes=[dict(mesh=0)], accessors=[], bufferViews=[])
        values = dict(POSITION=mesh.points, NORMAL=mesh.normals() if with_normals else None,
                      TEXCOORD_0=mesh.uvs)
        self.primitive: dict[str, Any] = dict(
            attributes={name: self.accessor(a) for name, a in values.items() if a is not None},
            indices=self.accessor(mesh.faces.ravel(), "uint32"))
        self.json["meshes"] = [dict(primitives=[self.primitive])]

    def store(self, data: bytes) -> dict[str, Any]:
        place = dict(buffer=0, byteOffset=len(self.binary), byteLength=len(data))
        self.binary += data + bytes(-len(data) % 4)
        return place

    def view(self, place: dict[str, Any]) -> int:
        self.json["bufferViews"].append(place)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values: Array, kind: str = "float32") -> int:
        array = np.ascontiguousarray(values, kind).reshape(len(values), -1)
        self.arrays.append(array)
        self.json["accessors"].append(dict(
            bufferView=self.view(self.store(array.tobytes())), count=len(array),
            componentType=COMPONENT_TYPES[kind], type=TYPES[array.shape[1]],
            min=array.min(0).tolist(), max=array.max(0).tolist()))
        return len(self.arrays) - 1

    def require(self, extension: str, **fields: Any) -> dict[str, Any]:
        self.json["extensionsUsed"] = self.json["extensionsRequired"] = [extension]
        return dict(extensions={extension: fields})

    def write(self, path: Path) -> None:
        self.json.setdefault("buffers", [{}])[0]["byteLength"] = len(self.binary)
        text = json.dumps(self.json).encode()
        chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": self.binary}
        body = b"".join(struct.pack("<I", len(data)) + name + data for name, data in chunks.items())
        path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)

    def draco(self) -> "Glb":
        with tempfile.TemporaryDirectory() as folder:
            plain, packed = Path(folder, "m.obj"), Path(folder, "m.drc")
            Mesh(self.mesh.points, self.mesh.faces).write(plain)
            subprocess.run(["draco_encoder", "-qp", "16", "-i", plain, "-o", packed], check=True,
                           capture_output=True)
            self.binary, self.json["bufferViews"] = b"", []
            stream = self.view(self.store(packed.read_bytes()))
        for accessor in self.json["accessors"]:
            del accessor["bufferView"]
        self.primitive |= self.require("KHR_draco_mesh_compression", bufferView=stream,
                                       attributes=dict(POSITION=0, NORMAL=1))
        return self

    def meshopt(self) -> "Glb":
        library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
        self.json["buffers"] = [{}, dict(byteLength=len(self.binary))]
        self.binary = b""
        for view, array in zip(self.json["bufferViews"], self.arrays):
            out = ctypes.create_string_buffer(2 * array.nbytes + 4096)
            stride, are_indices = array[0].nbytes, array.dtype == np.uint32
            encode = library[f"meshopt_encode{'Index' if are_indices else 'Vertex'}Buffer"]
            size = encode(out, ctypes.c_size_t(len(out)), array.tobytes(),
                          ctypes.c_size_t(len(array)), ctypes.c_size_t(stride))
            view |= dict(buffer=1) | self.require(
                "EXT_meshopt_compression", **self.store(out.raw[:size]), count=len(array),
                byteStride=stride, mode="TRIANGLES" if are_indices else "ATTRIBUTES")
        return self

    def textured(self, base: Path, emissive: Path | None = None) -> "Glb":
        files = [file for file in (base, emissive) if file]
        self.json["images"] = [dict(bufferView=self.view(self.store(file.read_bytes())),
                                    mimeType=f"image/{file.suffix[1:]}") for file in files]
        self.json["textures"] = [self.require("EXT_texture_webp", source=i)
                                 if file.suffix == ".webp" else dict(source=i)
                                 for i, file in enumerate(files)]
        paint = dict(baseColorTexture=dict(index=0), metallicFactor=0)
        glow = dict(emissiveTexture=dict(index=1), emissiveFactor=[1, 1, 1]) if emissive else {}
        self.json["materials"] = [dict(pbrMetallicRoughness=paint, **glow)]
        self.primitive["material"] = 0
        return self

    def skinned(self) -> "Glb":
        """Two joints share each vertex by its height, and a clip of one second turns the second."""
        upper = np.clip(0.5 + self.mesh.points[:, 1] / 2, 0, 1)
        weights = np.stack([1 - upper, upper, 0 * upper, 0 * upper], 1)
        self.primitive["attributes"] |= dict(
            JOINTS_0=self.accessor(np.tile([0, 1, 0, 0], (len(upper), 1)), "uint8"),
            WEIGHTS_0=self.accessor(weights))
        keys = dict(input=self.accessor(np.array([0, 1])),
                    output=self.accessor(np.array([[0, 0, 0, 1], [0, 0, 0.6, 0.8]])))
        self.json |= dict(
            nodes=[dict(mesh=0, skin=0), dict(children=[2]), {}], scenes=[dict(nodes=[0, 1])],
            skins=[dict(joints=[1, 2])], animations=[dict(samplers=[keys], channels=[
                dict(sampler=0, target=dict(node=2, path="rotation"))])])
        return self

    def instanced(self, count: int) -> "Glb":
        places = np.random.default_rng(5).uniform(-2, 2, (count, 3)) * count ** (1 / 3)
        self.json["nodes"][0] |= self.require(
            "EXT_mesh_gpu_instancing", attributes=dict(TRANSLATION=self.accessor(places)))
        return self
