"""Surfaces as grids of points, indexed [row, column, axis]. u runs along a row, v up a column."""
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Point = Sequence[float]
Profile = Sequence[tuple[float, float]]


def vector(*values: float) -> Array:
    return np.array(values, dtype=np.float64)


def length(v: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i", v, v)))


def unit(v: Array) -> Array:
    return np.asarray(v / np.maximum(length(v), 1e-12)[..., None])


def cross(a: Array, b: Array) -> Array:
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def around(radius: float, degrees: float, y: float) -> Array:
    """0 degrees is +z, and 90 is +x."""
    return vector(radius * np.sin(np.radians(degrees)), y, radius * np.cos(np.radians(degrees)))


def spin(radii: Array, heights: Array) -> Array:
    """Radii [row, column] around the y axis, with the seam at -z."""
    angle = np.linspace(-np.pi, np.pi, radii.shape[1])
    y = np.broadcast_to(heights[:, None], radii.shape)
    return np.stack([radii * np.sin(angle), y, radii * np.cos(angle)], axis=-1)


def lathe(profile: Profile, segments: int) -> Array:
    """Turns (radius, y) points. A profile that climbs faces outwards."""
    radii, heights = np.array(profile).T
    return spin(np.repeat(radii[:, None], segments + 1, axis=1), heights)


def arc(radius: float, y: float, size: float, steps: int, start: float = -90,
        end: float = 90) -> list[tuple[float, float]]:
    """A bead in a profile."""
    angles = np.radians(np.linspace(start, end, steps + 1))
    return [(radius + size * np.cos(a), y + size * np.sin(a)) for a in angles]


def sphere(radius: float, segments: int) -> Array:
    return lathe(arc(0, 0, radius, segments // 2), segments)


def rectangle(corner: Point, across: Point, up: Point, columns: int, rows: int) -> Array:
    u = np.linspace(0, 1, columns + 1)[None, :, None]
    v = np.linspace(0, 1, rows + 1)[:, None, None]
    return np.asarray(vector(*corner) + u * vector(*across) + v * vector(*up))


def tube(path: Array, side: Array, radius: float, segments: int = 10) -> Array:
    """A rod along a path that lies in the plane to which `side` is normal."""
    other = cross(side, unit(np.asarray(np.gradient(path, axis=0))))
    angle = np.linspace(0, 2 * np.pi, segments + 1)[None, :, None]
    ring = np.sin(angle) * side + np.cos(angle) * other[:, None]
    return np.asarray(path[:, None] + radius * ring)


def gear_rim(radius: float, teeth: int, thickness: float) -> Array:
    tips = radius + 0.021 * np.resize([-1, -1, 1, 1], 4 * teeth + 1)
    inside = np.full(tips.shape, radius - 0.075)
    return spin(np.stack([tips, tips, inside, inside]), vector(0, 1, 1, 0) * thickness)


def tilted(grid: Array, about_x: float, about_z: float) -> Array:
    a, b = np.radians([about_x, about_z])
    x_turn = np.array([[1, 0, 0], [0, np.cos(a), -np.sin(a)], [0, np.sin(a), np.cos(a)]])
    z_turn = np.array([[np.cos(b), -np.sin(b), 0], [np.sin(b), np.cos(b), 0], [0, 0, 1]])
    return np.asarray(grid @ (z_turn @ x_turn).T)


def resample(grid: Array, rows: Array, columns: Array) -> Array:
    """The grid, blended at fractional row and column numbers."""
    for places in (rows, columns):
        low = np.clip(places.astype(int), 0, len(grid) - 2)
        t = (places - low)[:, None, None]
        grid = (grid[low] * (1 - t) + grid[low + 1] * t).swapaxes(0, 1)
    return grid


def resized(grid: Array, rows: int, columns: int) -> Array:
    return resample(grid, np.linspace(0, grid.shape[0] - 1, rows),
                    np.linspace(0, grid.shape[1] - 1, columns))
