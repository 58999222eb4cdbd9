"""Writes a mesh of triangles, with no normals, in each of the binary formats."""
import json
import struct
from typing import Callable

import numpy as np

from meshes import Mesh


def stl(mesh: Mesh) -> bytes:
    facets = np.zeros(len(mesh.faces), "3<f4, (3, 3)<f4, <u2")
    facets["f1"] = mesh.points[mesh.faces]
    return bytes(80) + struct.pack("<I", len(facets)) + facets.tobytes()


def ply(mesh: Mesh) -> bytes:
    faces = np.zeros(len(mesh.faces), "u1, 3<i4")
    faces["f0"], faces["f1"] = 3, mesh.faces
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.points)}",
              *(f"property float {axis}" for axis in "xyz"), f"element face {len(faces)}",
              "property list uchar int vertex_indices", "end_header\n"]
    return b"".join(["\n".join(header).encode(), mesh.points.astype("<f4").tobytes(),
                     faces.tobytes()])


def glb(mesh: Mesh) -> bytes:
    points, indices = mesh.points.astype("<f4"), mesh.faces.astype("<u4")
    text = json.dumps(dict(
        asset=dict(version="2.0"), scenes=[dict(nodes=[0])], nodes=[dict(mesh=0)],
        meshes=[dict(primitives=[dict(attributes=dict(POSITION=0), indices=1)])],
        accessors=[dict(bufferView=0, componentType=5126, type="VEC3", count=len(points),
                        min=points.min(0).tolist(), max=points.max(0).tolist()),
                   dict(bufferView=1, componentType=5125, type="SCALAR", count=indices.size)],
        bufferViews=[dict(buffer=0, byteLength=points.nbytes),
                     dict(buffer=0, byteOffset=points.nbytes, byteLength=indices.nbytes)],
        buffers=[dict(byteLength=points.nbytes + indices.nbytes)])).encode()
    chunks = {b"JSON": text + b" " * (-len(text) % 4),
              b"BIN\0": points.tobytes() + indices.tobytes()}
    body = b"".join(struct.pack("<I", len(data)) + name + data for name, data in chunks.items())
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


FORMATS: dict[str, Callable[[Mesh], bytes]] = dict(glb=glb, ply=ply, stl=stl)
