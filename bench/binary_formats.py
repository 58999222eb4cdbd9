"""Writes a mesh of triangles, with no normals, in binary STL or PLY."""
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


FORMATS: dict[str, Callable[[Mesh], bytes]] = dict(ply=ply, stl=stl)
