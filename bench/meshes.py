"""Meshes for the benchmarks, made from formulas and written as OBJ."""
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Surface = Callable[[Array, Array], Any]


@dataclass
class Mesh:
    points: Array
    faces: Array
    uvs: Array | None = None

    def normals(self) -> Array:
        a, b, c = (self.points[self.faces[:, i]] for i in range(3))
        areas, sums = np.cross(b - a, c - a), np.zeros_like(self.points)
        for corner in self.faces.T:
            np.add.at(sums, corner, areas)
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        return np.where(lengths > 0, sums / np.maximum(lengths, 1e-30), [0, 1, 0])

    def write(self, path: Path, with_normals: bool = True) -> None:
        corner = " %d"
        with path.open("w") as out:
            np.savetxt(out, self.points, "v %.6f %.6f %.6f")
            if with_normals:
                np.savetxt(out, self.normals(), "vn %.4f %.4f %.4f")
                corner = " %d//%d"
            if self.uvs is not None:
                np.savetxt(out, self.uvs, "vt %.6f %.6f")
                corner = " %d/%d/%d"
            indices = np.repeat(self.faces + 1, corner.count("%"), axis=1)
            np.savetxt(out, indices, "f" + corner * self.faces.shape[1])


def grid(columns: int, rows: int, surface: Surface, repeat: tuple[int, int] | None = None) -> Mesh:
    """Two triangles for each cell. `surface` maps u and v in 0..1 to x, y and z."""
    steps = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    u, v = (step.ravel() for step in steps)
    low = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    high = low + columns + 1
    faces = np.stack([low, low + 1, high + 1, low, high + 1, high], 1).reshape(-1, 3)
    uvs = None if repeat is None else np.stack([u, v], 1) * repeat
    return Mesh(np.stack(surface(u, v), 1), faces, uvs)


def panel(u: Array, v: Array) -> Array:
    return np.array([2 * u - 1, 2 * v - 1, 0 * u])


def ball(u: Array, v: Array) -> Array:
    around, up = 2 * np.pi * u, np.pi * (v - 0.5) * 0.999
    return np.array([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)])


def column(u: Array, v: Array) -> Array:
    radius = 0.45 + 0.02 * np.cos(32 * np.pi * u) + 0.2 * (2 * v - 1) ** 8
    return np.array([radius * np.sin(2 * np.pi * u), 6 * v, radius * np.cos(2 * np.pi * u)])


def knot(u: Array, v: Array) -> Array:
    """A tube around a (2, 3) torus knot."""
    t, around = 2 * np.pi * u, 2 * np.pi * v
    out = np.array([np.cos(2 * t), np.sin(2 * t), 0 * t])
    z = np.array([0 * t, 0 * t, 0 * t + 1])
    centre = (0.58 + 0.26 * np.cos(3 * t)) * out + 0.3 * np.sin(3 * t) * z
    return np.array(centre + 0.15 * (np.cos(around) * out + np.sin(around) * z))


def rough_ball(rng: np.random.Generator) -> Surface:
    """Bumps at six scales, as on a scanned object."""
    waves = [(rng.normal(size=3) * 2.2**k, rng.uniform(0, 6), 0.06 / 2**k)
             for k in range(6) for _ in range(3)]

    def surface(u: Array, v: Array) -> Any:
        points = ball(u, v)
        return points * (1 + sum(size * np.sin(k @ points + phase) for k, phase, size in waves))
    return surface


def needles(count: int, rng: np.random.Generator) -> Mesh:
    """Triangles about a pixel wide and hundreds long, pointing every way."""
    base = rng.uniform(-1, 1, (count, 3))
    corners = [base, base + rng.normal(size=(count, 3)) * 0.002, rng.uniform(-1, 1, (count, 3))]
    return Mesh(np.stack(corners, 1).reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))


def hills(rng: np.random.Generator) -> Surface:
    waves = [(rng.normal(size=2) * 4 * 2**k, rng.uniform(0, 6), 0.02 / 2**k) for k in range(5)]

    def surface(u: Array, v: Array) -> Any:
        x, y, _ = panel(u, v)
        return x, y, sum(size * np.sin(k[0] * x + k[1] * y + phase) for k, phase, size in waves)
    return surface


def cards(centres: Array, across: Array, up: Array) -> Mesh:
    """A square at each centre, with the whole texture on it."""
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    points = np.stack([centres + a * across + b * up for a, b in signs], 1).reshape(-1, 3)
    faces = (4 * np.arange(len(centres))[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    return Mesh(points, faces, np.tile((signs + 1) / 2, (len(centres), 1)))


def leaves(count: int, rng: np.random.Generator) -> Mesh:
    """A round bush of cards that face every way."""
    axes = np.linalg.qr(rng.normal(size=(count, 3, 3)))[0] * 0.13
    return cards(rng.normal(size=(count, 3)) * 0.35, axes[:, 0], axes[:, 1])


def sparks(count: int, rng: np.random.Generator) -> Mesh:
    """Cards that face +z."""
    size = rng.uniform(0.01, 0.06, (count, 1))
    return cards(rng.normal(size=(count, 3)) * 0.5, size * [1, 0, 0], size * [0, 1, 0])


def read_triangles(path: Path) -> Mesh:
    rows = [line.split() for line in path.read_text().splitlines() if line.strip()]
    return Mesh(np.array([row[1:] for row in rows if row[0] == "v"], float),
                np.array([row[1:] for row in rows if row[0] == "f"], int) - 1)
